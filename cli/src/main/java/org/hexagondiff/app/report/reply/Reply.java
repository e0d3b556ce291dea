package org.hexagondiff.app.report.reply;

import java.io.IOException;
import java.io.PrintStream;
import java.util.OptionalDouble;
import org.hexagondiff.app.report.Answer;
import org.hexagondiff.app.report.json.Json;

/** The whole answer to a request, in each form in which it can be shown. */
public interface Reply {
  /** Returns the headline. */
  Answer answer();

  /** Returns the limit of the difference that {@code check} or {@code bound} proved, if any. */
  default OptionalDouble bound() {
    return OptionalDouble.empty();
  }

  /** Prints it for a person. */
  void print(PrintStream out);

  /** Writes its fields into the open object. */
  void write(Json json) throws IOException;

  /** Returns a self-contained page. */
  String html() throws IOException;
}
