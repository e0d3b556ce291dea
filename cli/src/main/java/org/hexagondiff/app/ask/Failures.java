package org.hexagondiff.app.ask;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.CancellationException;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Setting;
import org.hexagondiff.app.files.TextFiles;
import org.hexagondiff.app.report.Words;

/** Gives each kind of failure its one line, and tells the user's from the program's. */
public final class Failures {
  private Failures() {}

  /** Returns the cause in one line, without a stack trace. */
  public static String describe(Throwable failure) {
    return describe(failure, false);
  }

  /** The same, with a refusal's remedy as Python's keyword or else as a flag. */
  public static String describe(Throwable failure, boolean python) {
    Throwable cause = unwrap(failure);
    if (cause instanceof OutOfMemoryError) {
      return "out of memory with a heap of "
          + (Runtime.getRuntime().maxMemory() >> 20)
          + " MB: give Java a larger one, such as "
          + largerHeap();
    }
    String message = Words.printable(String.valueOf(cause.getMessage()));
    if (cause instanceof InvalidInputException refusal && refusal.remedy().isPresent()) {
      if (refusal.remedy().get() == Setting.HEAP) {
        return message + " with " + largerHeap();
      }
      Option option = option(refusal.remedy().get());
      return message + " with " + (python ? option.title + "=" : usage(option));
    }
    if (cause instanceof IOException unopened && isBadInput(failure)) {
      return message + ": " + TextFiles.cause(unopened);
    }
    if (cause instanceof IOException
        || cause instanceof CancellationException
        || isBadInput(failure)) {
      return message;
    }
    return "internal error: " + Words.printable(cause.toString());
  }

  private static String largerHeap() {
    return "HEXAGONDIFF_OPTS=-Xmx" + Math.max(1, Runtime.getRuntime().maxMemory() >> 28) + "g";
  }

  /** A setting has its option's name. */
  private static Option option(Setting remedy) {
    return remedy == Setting.FIXED_INPUT ? Option.FIX : Option.valueOf(remedy.name());
  }

  private static String usage(Option option) {
    return switch (option.kind) {
      case WORD -> option.flag + " " + option.label.replace("|", " or " + option.flag + " ");
      case NAMED_FILES, NAMED_VALUES -> option.flag + " " + option.label;
      default -> option.flag;
    };
  }

  /** Returns whether the usage or the input is at fault, and not the program or the machine. */
  public static boolean isBadInput(Throwable failure) {
    Throwable cause = unwrap(failure);
    return cause instanceof InvalidInputException
        || cause instanceof InvalidPathException
        || cause instanceof NoSuchFileException
        || cause instanceof AccessDeniedException
        || cause instanceof FileAlreadyExistsException;
  }

  /** Looks through the wrappers that worker threads and streams put around a failure. */
  private static Throwable unwrap(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof OutOfMemoryError) {
        return cause;
      }
    }
    Throwable cause = failure.getCause();
    return failure instanceof UncheckedIOException && cause != null ? cause : failure;
  }
}
