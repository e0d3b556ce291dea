package org.hexagondiff;

/**
 * A file, network, region or property that is malformed, unsupported or past a limit. The message
 * is one line that names the cause, and the file if there is one.
 */
public final class InvalidInputException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  /** Creates an exception with a one-line message. */
  public InvalidInputException(String message) {
    super(message);
  }

  /** Creates an exception with a one-line message and the failure behind it. */
  public InvalidInputException(String message, Throwable cause) {
    super(message, cause);
  }
}
