package org.hexagondiff.cli.shell;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.hexagondiff.Progress;
import org.hexagondiff.app.report.Numbers;
import org.hexagondiff.app.report.Words;

/** One line on standard error that is redrawn in place, on a terminal only. Thread safe. */
public final class ProgressLine {
  enum Mode {
    HIDDEN,
    SHOWN,
    IF_TERMINAL
  }

  /** A short run draws nothing, and does not pay for finding out whether it could. */
  private static final long QUIET_NANOS = 500_000_000;

  private static final long REDRAW_NANOS = 100_000_000;

  /** A line that wraps cannot be redrawn with a carriage return. */
  private static final int MAX_WIDTH = 79;

  private final PrintStream err;
  private Mode mode;
  private long due = System.nanoTime() + QUIET_NANOS;
  private int width;

  ProgressLine(PrintStream err, Mode mode) {
    this.err = err;
    this.mode = mode;
  }

  /** Shows the state of a search. */
  synchronized void show(String prefix, Progress progress) {
    if (isDue()) {
      draw(prefix + describe(progress));
    }
  }

  /** Shows the text, unless the line was drawn a moment ago. */
  public synchronized void show(String text) {
    if (isDue()) {
      draw(text);
    }
  }

  /** Erases the line. */
  public synchronized void clear() {
    if (width > 0) {
      err.print("\r" + " ".repeat(width) + "\r");
      err.flush();
      width = 0;
    }
  }

  static String describe(Progress progress) {
    return (long) progress.seconds()
        + " s  found "
        + Numbers.down(progress.found())
        + "  bound "
        + Numbers.up(progress.bound())
        + "  "
        + progress.subproblems()
        + " parts checked, "
        + progress.open()
        + " open";
  }

  void draw(String text) {
    String line = Words.printable(text.substring(0, Math.min(text.length(), MAX_WIDTH)));
    err.print("\r" + line + " ".repeat(Math.max(0, width - line.length())));
    err.flush();
    width = line.length();
    due = System.nanoTime() + REDRAW_NANOS;
  }

  private boolean isDue() {
    if (System.nanoTime() - due < 0) {
      return false;
    }
    if (mode == Mode.IF_TERMINAL) {
      mode = standardErrorIsTerminal() ? Mode.SHOWN : Mode.HIDDEN;
    }
    return mode == Mode.SHOWN;
  }

  /** Java can only tell about standard input and output; Linux tells about standard error. */
  @SuppressWarnings("SystemConsoleNull") // Console.isTerminal is not in Java 17.
  private static boolean standardErrorIsTerminal() {
    try {
      String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
      return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
    } catch (IOException notLinux) {
      return System.console() != null;
    }
  }
}
