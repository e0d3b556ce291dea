package org.hexagondiff.bench.track;

/** A fault whose message is all that the user needs. */
final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  Failure(String message) {
    super(message);
  }
}
