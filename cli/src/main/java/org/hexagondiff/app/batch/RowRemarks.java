package org.hexagondiff.app.batch;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.Cancellation;
import org.hexagondiff.Progress;
import org.hexagondiff.app.ask.RequestListener;

/** Keeps what is said about a row until the row's turn comes. */
final class RowRemarks implements RequestListener {
  final List<String> warnings = new ArrayList<>();
  final List<String> notes = new ArrayList<>();

  @Override
  public void warning(String message) {
    warnings.add(message);
  }

  @Override
  public void note(String message) {
    notes.add(message);
  }

  @Override
  public void progress(String prefix, Progress progress) {}

  @Override
  public Cancellation cancellation() {
    return new Cancellation();
  }

  void repeatTo(RequestListener listener) {
    warnings.forEach(listener::warning);
    notes.forEach(listener::note);
  }
}
