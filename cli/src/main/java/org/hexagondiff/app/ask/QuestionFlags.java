package org.hexagondiff.app.ask;

import java.math.BigDecimal;
import java.util.Optional;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Norm;
import org.hexagondiff.Property;
import org.hexagondiff.Question;
import org.hexagondiff.Scores;
import org.hexagondiff.app.report.Numbers;

/** Reads what is asked. Decimals round so that a property gets stricter. */
public final class QuestionFlags {
  private QuestionFlags() {}

  /** Returns the question of {@code check}: the property, or else the file's own query. */
  public static Question check(Flags flags) {
    Optional<Property> property = property(flags);
    return property.isPresent() ? new Question.Holds(property.get()) : new Question.AsWritten();
  }

  /** Returns the question of {@code bound}. */
  public static Question bound(Flags flags) {
    Optional<BigDecimal> gap = flags.nonNegative("--gap");
    return new Question.HowFar(
        norm(flags),
        gap.isPresent() ? gap.get().doubleValue() : Question.HowFar.DEFAULT_GAP,
        rtol(flags));
  }

  /** Returns the property that the flags state, if any. */
  public static Optional<Property> property(Flags flags) {
    flags.requireWith("--norm", "--epsilon");
    flags.requireWith("--rtol", "--epsilon");
    flags.requireWith("--confidence", "--top-1");
    flags.requireWith("--scores", "--confidence");
    flags.requireWith("--class-axis", "--top-1");
    Optional<BigDecimal> epsilon = flags.nonNegative("--epsilon");
    if (epsilon.isEmpty()) {
      return flags.has("--top-1")
          ? Optional.of(alongAxis(sameClass(flags), flags))
          : Optional.empty();
    }
    if (flags.has("--top-1")) {
      throw new InvalidInputException("give --epsilon or --top-1, not both");
    }
    return Optional.of(
        new Property.Epsilon(Numbers.floor(epsilon.get()), norm(flags), rtol(flags)));
  }

  static InvalidInputException noProperty() {
    return new InvalidInputException("no property: give --epsilon E or --top-1");
  }

  private static double rtol(Flags flags) {
    if (!flags.has("--rtol")) {
      return 0;
    }
    if (norm(flags) != Norm.LINF) {
      throw new InvalidInputException(
          "--rtol is about each output by itself, so it takes no --norm");
    }
    return Numbers.floor(flags.nonNegative("--rtol").orElseThrow());
  }

  private static Property alongAxis(Property property, Flags flags) {
    Optional<String> axis = flags.text("--class-axis");
    try {
      return axis.isEmpty()
          ? property
          : property.withClassAxis(Numbers.parse("--class-axis", axis.get()).intValueExact());
    } catch (ArithmeticException e) {
      throw new InvalidInputException("--class-axis must be a whole number, not " + axis.get(), e);
    }
  }

  private static Property sameClass(Flags flags) {
    Optional<BigDecimal> confidence = flags.nonNegative("--confidence");
    if (confidence.isEmpty()) {
      return Property.top1();
    }
    double least = Numbers.floor(confidence.get());
    if (least < 0.5 || least >= 1) {
      throw new InvalidInputException(
          "--confidence must be at least 0.5 and below 1, not "
              + flags.text("--confidence").orElseThrow());
    }
    return Property.top1(least, flags.choice("--scores", Scores.values(), Scores.INFERRED));
  }

  private static Norm norm(Flags flags) {
    return flags.choice("--norm", Norm.values(), Norm.LINF);
  }
}
