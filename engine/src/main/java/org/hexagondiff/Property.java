package org.hexagondiff;

import java.util.OptionalInt;

/** What it means for two networks to agree on an input. */
public sealed interface Property {
  /** No output differs by more than {@code epsilon}. */
  static Property epsilon(double epsilon) {
    return epsilon(epsilon, Norm.LINF);
  }

  /** The outputs are at most {@code epsilon} apart in the given norm. */
  static Property epsilon(double epsilon, Norm norm) {
    return new Epsilon(epsilon, norm, 0);
  }

  /** Each output is within {@code epsilon + rtol * |first|}, as in {@code numpy.allclose}. */
  static Property allClose(double epsilon, double rtol) {
    return new Epsilon(epsilon, Norm.LINF, rtol);
  }

  /**
   * Both networks pick the same class, or label if they have one, in each row of a batch, step of a
   * sequence or pixel of a map. The lowest index wins a tie.
   */
  static Property top1() {
    return new Top1(OptionalInt.empty());
  }

  /** Wherever the first network gives a class at least this probability, the second picks it. */
  static Property top1(double confidence) {
    return top1(confidence, Scores.INFERRED);
  }

  /** The same, for a first network whose scores are known to be logits or probabilities. */
  static Property top1(double confidence, Scores scores) {
    return new ConfidentTop1(confidence, scores, OptionalInt.empty());
  }

  /**
   * The same top-1 property, for scores whose classes run along this axis. It is needed where
   * neither an ArgMax, a last softmax nor the shape tells it. A negative axis counts from the end.
   *
   * @throws InvalidInputException if this property is not about classes
   */
  default Property withClassAxis(int axis) {
    if (this instanceof Epsilon) {
      throw new InvalidInputException("only top-1 has a class axis");
    }
    return this instanceof ConfidentTop1 top
        ? new ConfidentTop1(top.confidence(), top.scores(), OptionalInt.of(axis))
        : new Top1(OptionalInt.of(axis));
  }

  /** {@return the axis of the classes, if it was given} */
  default OptionalInt classAxis() {
    return OptionalInt.empty();
  }

  /**
   * The outputs are close.
   *
   * @param epsilon the largest distance allowed: finite and not negative
   * @param norm how the distance is measured
   * @param rtol the share of the first's size by which each output may differ besides; only the
   *     maximum norm takes one
   */
  record Epsilon(double epsilon, Norm norm, double rtol) implements Property {
    /** Checks the tolerances. */
    public Epsilon {
      if (!(rtol >= 0 && Double.isFinite(rtol))) {
        throw new InvalidInputException("rtol must be finite and not negative, not " + rtol);
      }
      if (rtol > 0 && norm != Norm.LINF) {
        throw new InvalidInputException("rtol applies to each output, so it needs the norm linf");
      }
      if (!(epsilon >= 0 && Double.isFinite(epsilon))) {
        throw new InvalidInputException("epsilon must be finite and not negative, not " + epsilon);
      }
    }
  }

  /**
   * The outputs have the same argmax.
   *
   * @param classAxis see {@link #withClassAxis}
   */
  record Top1(OptionalInt classAxis) implements Property {}

  /**
   * The outputs have the same argmax wherever the first network is confident.
   *
   * @param confidence the least probability that counts: from 0.5 up to, but not, 1
   * @param scores what the first network's scores are
   * @param classAxis see {@link #withClassAxis}
   */
  record ConfidentTop1(double confidence, Scores scores, OptionalInt classAxis)
      implements Property {
    /** Checks the confidence. */
    public ConfidentTop1 {
      if (!(confidence >= 0.5 && confidence < 1)) {
        throw new InvalidInputException(
            "confidence must be at least 0.5 and below 1, not " + confidence);
      }
    }
  }
}
