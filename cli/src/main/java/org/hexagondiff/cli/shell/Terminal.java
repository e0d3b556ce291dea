package org.hexagondiff.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import org.hexagondiff.Cancellation;
import org.hexagondiff.report.Words;

/** A run's link to its user: results on one stream, all else on the other, and Ctrl-C. */
public final class Terminal {
  private final PrintStream out;
  private final PrintStream err;
  private final ProgressLine progress;
  private final Cancellation cancellation = new Cancellation();
  private volatile boolean verbose;

  /** Creates a terminal that writes UTF-8 to two streams and shows no progress. */
  public Terminal(OutputStream out, OutputStream err) {
    this(out, err, ProgressLine.Mode.HIDDEN);
  }

  private Terminal(OutputStream out, OutputStream err, ProgressLine.Mode mode) {
    this.out = new PrintStream(new BufferedOutputStream(out), false, UTF_8);
    this.err = new PrintStream(err, true, UTF_8);
    this.progress = new ProgressLine(this.err, mode);
  }

  public static Terminal system() {
    return new Terminal(
        new FileOutputStream(FileDescriptor.out), System.err, ProgressLine.Mode.IF_TERMINAL);
  }

  /** Returns the stream for results. It is buffered, and flushed when the command ends. */
  public PrintStream out() {
    progress.clear();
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

  /** Returns the token that Ctrl-C cancels. */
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

  /** Prints one line about something that is probably a mistake. */
  public void warning(String message) {
    err().println("warning: " + Words.printable(message));
  }

  /** Prints one line that the user should know to read the result correctly. */
  public void note(String message) {
    err().println("note: " + Words.printable(message));
  }

  /** Prints one line if {@code -v} was given. */
  public void detail(String message) {
    if (verbose) {
      err().println(Words.printable(message));
    }
  }
}
