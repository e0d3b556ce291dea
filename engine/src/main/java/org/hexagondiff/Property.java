package org.hexagondiff;

/** What it means for two networks to agree on an input. */
public sealed interface Property {
  /** No output differs by more than {@code epsilon}. */
  static Property epsilon(double epsilon) {
    return new Epsilon(epsilon, Norm.LINF);
  }

  /** The outputs are at most {@code epsilon} apart in the given norm. */
  static Property epsilon(double epsilon, Norm norm) {
    return new Epsilon(epsilon, norm);
  }

  /** Both networks pick the same class; the lowest index wins a tie. */
  static Property top1() {
    return new Top1();
  }

  /** Wherever the first network gives a class at least this probability, the second picks it. */
  static Property top1(double confidence) {
    return new ConfidentTop1(confidence);
  }

  /**
   * The outputs are close.
   *
   * @param epsilon the largest distance allowed: finite and not negative
   * @param norm how the distance is measured
   */
  record Epsilon(double epsilon, Norm norm) implements Property {
    /** Checks the epsilon. */
    public Epsilon {
      if (!(epsilon >= 0 && Double.isFinite(epsilon))) {
        throw new InvalidInputException("epsilon must be finite and not negative, not " + epsilon);
      }
    }
  }

  /** The outputs have the same argmax. */
  record Top1() implements Property {}

  /**
   * The outputs have the same argmax wherever the first network is confident.
   *
   * @param confidence the least softmax probability that counts: from 0.5 up to, but not, 1
   */
  record ConfidentTop1(double confidence) implements Property {
    /** Checks the confidence. */
    public ConfidentTop1 {
      if (!(confidence >= 0.5 && confidence < 1)) {
        throw new InvalidInputException(
            "confidence must be at least 0.5 and below 1, not " + confidence);
      }
    }
  }
}
