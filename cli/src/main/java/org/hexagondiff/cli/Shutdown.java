package org.hexagondiff.cli;

import org.hexagondiff.app.ask.Failures;
import org.hexagondiff.cli.shell.ExitCode;
import org.hexagondiff.cli.shell.Terminal;

/**
 * Decides how the process ends. Ctrl-C and SIGTERM cancel the work, so that the command prints what
 * it knows and exits with its own code. A thread that dies ends the run as an internal error, where
 * the JVM would exit with 1, which means "different".
 */
final class Shutdown implements Runnable, Thread.UncaughtExceptionHandler {
  /** Reading from a disk or a pipe cannot be cancelled, so the wait for the command has an end. */
  private static final long GRACE_MILLIS = 5_000;

  private final Terminal terminal;
  private final Thread hook = new Thread(this, "interrupt");

  private Shutdown(Terminal terminal) {
    this.terminal = terminal;
  }

  static Shutdown install(Terminal terminal) {
    Shutdown shutdown = new Shutdown(terminal);
    Thread.setDefaultUncaughtExceptionHandler(shutdown);
    Runtime.getRuntime().addShutdownHook(shutdown.hook);
    return shutdown;
  }

  void exit(int code) {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException signalled) {
      // Once a signal has begun the shutdown, exit blocks and only halt can set the code.
      Runtime.getRuntime().halt(code);
    }
    System.exit(code);
  }

  @Override
  public void run() {
    terminal.cancellation().cancel();
    try {
      Thread.sleep(GRACE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    terminal.error("interrupted in a step that cannot be cancelled");
    Runtime.getRuntime().halt(ExitCode.UNKNOWN);
  }

  @Override
  public void uncaughtException(Thread thread, Throwable failure) {
    try {
      terminal.error(Failures.describe(failure));
    } finally {
      Runtime.getRuntime().halt(ExitCode.INTERNAL_ERROR);
    }
  }
}
