package org.hexagondiff;

import java.util.Optional;
import org.hexagondiff.graph.Limits;
import org.hexagondiff.graph.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * A file, network, region or property that is malformed, unsupported or past a limit. The message
 * is one line that names the cause, and the file if there is one.
 */
public final class InvalidInputException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  private final @Nullable Setting remedy;

  /** Creates an exception with a one-line message. */
  public InvalidInputException(String message) {
    super(message);
    remedy = null;
  }

  /** Creates an exception whose message ends in what to do with a setting. */
  public InvalidInputException(String message, Setting remedy) {
    super(message);
    this.remedy = remedy;
  }

  /** Creates an exception with a one-line message, and the failure and remedy behind it. */
  public InvalidInputException(String message, Throwable cause) {
    super(message, cause);
    if (cause instanceof Refusal refusal && refusal.needs() != null) {
      remedy = Setting.valueOf(refusal.needs().name());
    } else {
      remedy = cause instanceof InvalidInputException invalid ? invalid.remedy : null;
    }
  }

  /**
   * Why a model was not read. What else fills the heap cannot be known beforehand, so running out
   * of it counts as a refusal: all that was read is garbage by now.
   */
  static InvalidInputException unreadable(String name, Throwable failure) {
    Throwable refusal = failure instanceof OutOfMemoryError ? Limits.heapTooSmall() : failure;
    return new InvalidInputException(name + ": " + refusal.getMessage(), refusal);
  }

  /** {@return the setting with which to do what the end of the message advises, if there is one} */
  public Optional<Setting> remedy() {
    return Optional.ofNullable(remedy);
  }
}
