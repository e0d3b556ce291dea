package org.hexagondiff.cli;

import java.util.OptionalDouble;
import org.hexagondiff.NetworkPair;
import org.hexagondiff.Norm;
import org.hexagondiff.Options;
import org.hexagondiff.Property;
import org.hexagondiff.Region;
import org.hexagondiff.Result;
import org.hexagondiff.Witness;
import org.hexagondiff.report.Outputs;

/** What is asked about a region, and the words for its answer. */
sealed interface Asked {
  Result ask(NetworkPair pair, Region region, Options options);

  Answer answer(Result result);

  /** Returns what the verdict equivalent stands for, as a clause. */
  String claim();

  /** Returns the norm of the result's differences. */
  default Norm norm() {
    return Norm.LINF;
  }

  /** Returns the difference that is allowed, if the question has one. */
  default OptionalDouble limit() {
    return OptionalDouble.empty();
  }

  /** {@code --epsilon}; the text is the number as typed. */
  record Close(Property.Epsilon property, String text) implements Asked {
    @Override
    public Result ask(NetworkPair pair, Region region, Options options) {
      return pair.verify(region, property, options);
    }

    @Override
    public Answer answer(Result result) {
      if (result.counterexample().isEmpty()) {
        return Answer.toClaim(result, claim());
      }
      int output = Outputs.furthest(result.counterexample().get());
      return Answer.different(
          norm() == Norm.LINF
              ? "output " + output + " differs by more than " + text
              : "the outputs are more than " + apart());
    }

    @Override
    public String claim() {
      return norm() == Norm.LINF
          ? "no output differs by more than " + text
          : "the outputs are at most " + apart();
    }

    private String apart() {
      return text + " apart in the " + norm() + " norm";
    }

    @Override
    public Norm norm() {
      return property.norm();
    }

    @Override
    public OptionalDouble limit() {
      return OptionalDouble.of(property.epsilon());
    }
  }

  /** {@code --top-1}, with or without a confidence. */
  record SameClass(Property property, String claim) implements Asked {
    @Override
    public Result ask(NetworkPair pair, Region region, Options options) {
      return pair.verify(region, property, options);
    }

    @Override
    public Answer answer(Result result) {
      if (result.counterexample().isEmpty()) {
        return Answer.toClaim(result, claim);
      }
      Witness witness = result.counterexample().get();
      return Answer.different(
          ("the first network picks class " + Outputs.argmax(witness.first()))
              + (" and the second picks class " + Outputs.argmax(witness.second())));
    }
  }

  /** {@code bound}. */
  record HowFar(Norm norm, double gap) implements Asked {
    @Override
    public Result ask(NetworkPair pair, Region region, Options options) {
      return pair.bound(region, norm, gap, options);
    }

    @Override
    public Answer answer(Result result) {
      return Answer.interval(norm, result.found(), result.bound(), result.reason());
    }

    @Override
    public String claim() {
      return "the bound is within the gap of the difference found";
    }
  }
}
