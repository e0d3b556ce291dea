package org.hexagondiff.cli.shell;

import java.util.concurrent.CancellationException;
import org.hexagondiff.Verdict;
import org.hexagondiff.app.ask.Failures;
import org.hexagondiff.app.report.Answer;

/** The exit codes. Only a finished, printed answer may exit with 0 or 1. */
public final class ExitCode {
  /** Equivalent, or a command without a verdict succeeded. */
  public static final int OK = 0;

  /** A counterexample was found. */
  public static final int DIFFERENT = 1;

  /** Bad usage or input. */
  public static final int BAD_INPUT = 2;

  /** No verdict, also after Ctrl-C. */
  public static final int UNKNOWN = 3;

  /** A crash, no memory left, or output that could not be written. */
  public static final int INTERNAL_ERROR = 4;

  private ExitCode() {}

  /** Returns the code that stands for a failure. */
  public static int of(Throwable failure) {
    if (failure instanceof CancellationException) {
      return UNKNOWN;
    }
    return Failures.isBadInput(failure) ? BAD_INPUT : INTERNAL_ERROR;
  }

  /** Returns the code that stands for an answer. */
  public static int of(Answer.Kind answer) {
    return switch (answer) {
      case EQUIVALENT, PASSED, BOUNDED, RANKED, IDENTICAL, ROUNDED -> OK;
      case DIFFERENT, FAILED, CHANGED -> DIFFERENT;
      case UNKNOWN -> UNKNOWN;
    };
  }

  /** Returns the code that stands for a verdict. */
  public static int of(Verdict verdict) {
    return of(Answer.Kind.valueOf(verdict.name()));
  }
}
