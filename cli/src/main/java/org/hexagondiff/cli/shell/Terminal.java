package org.hexagondiff.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.function.Supplier;
import org.hexagondiff.Cancellation;
import org.hexagondiff.Progress;
import org.hexagondiff.app.ask.RequestListener;
import org.hexagondiff.app.report.Totals;
import org.hexagondiff.app.report.Words;
import org.jspecify.annotations.Nullable;

/** A run's link to its user: results on one stream, all else on the other, and Ctrl-C. */
public final class Terminal implements RequestListener {
  private final PrintStream out;
  private final PrintStream err;
  private final ProgressLine progress;
  private final Cancellation cancellation = new Cancellation();
  private volatile boolean verbose;
  private @Nullable Supplier<List<String>> awaited;

  /** Creates a terminal that writes UTF-8 to two streams and shows no progress. */
  public Terminal(OutputStream out, OutputStream err) {
    this(out, err, ProgressLine.Mode.HIDDEN);
  }

  private Terminal(OutputStream out, OutputStream err, ProgressLine.Mode mode) {
    this.err = new PrintStream(err, true, UTF_8);
    this.progress = new ProgressLine(this.err, mode);
    this.out = new PrintStream(new BufferedOutputStream(new Erasing(out)), false, UTF_8);
  }

  /** Workers draw the progress line, and must not do so between its erasing and a result. */
  private final class Erasing extends FilterOutputStream {
    Erasing(OutputStream out) {
      super(out);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      synchronized (progress) {
        progress.clear();
        super.out.write(bytes, offset, length);
      }
    }
  }

  public static Terminal system() {
    return new Terminal(
        new FileOutputStream(FileDescriptor.out), System.err, ProgressLine.Mode.IF_TERMINAL);
  }

  /** Returns the stream for results. It is buffered, and flushed when the command ends. */
  public PrintStream out() {
    return out;
  }

  /** Returns the stream for everything else. */
  public PrintStream err() {
    progress.clear();
    return err;
  }

  /** Returns the line that shows how a long run is going. Any other output erases it. */
  public ProgressLine progress() {
    return progress;
  }

  @Override
  public void progress(String prefix, Progress state) {
    printKnownDetails();
    progress.show(prefix, state);
  }

  /** Has details printed with the first progress at which there are any. */
  public synchronized void detailOnceKnown(Supplier<List<String>> details) {
    awaited = details;
  }

  /** Prints those details, if they are known by now and have not been printed. */
  public synchronized void printKnownDetails() {
    List<String> lines = awaited == null ? List.of() : awaited.get();
    for (String line : lines) {
      detail(line);
      awaited = null;
    }
  }

  /** Returns the token that Ctrl-C cancels. */
  @Override
  public Cancellation cancellation() {
    return cancellation;
  }

  /** Returns whether {@code -v} was given. */
  public boolean isVerbose() {
    return verbose;
  }

  public void setVerbose(boolean verbose) {
    this.verbose = verbose;
  }

  /** Prints one line that says why a command, or a part of it, failed. */
  public void error(String message) {
    err().println("error: " + Words.printable(message));
  }

  @Override
  public void warning(String message) {
    err().println("warning: " + Words.printable(message));
  }

  @Override
  public void note(String message) {
    err().println("note: " + Words.printable(message));
  }

  @Override
  public void detail(Totals totals) {
    if (verbose) {
      printKnownDetails();
      detail(totals.detail());
    }
  }

  /** Prints one line if {@code -v} was given. */
  @Override
  public void detail(String message) {
    if (verbose) {
      err().println(Words.printable(message));
    }
  }
}
