package org.hexagondiff.ports;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Model;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.model.SampledInputs;
import org.hexagondiff.query.Box;
import org.hexagondiff.query.Case;
import org.hexagondiff.query.Formula;
import org.hexagondiff.query.Violation;
import org.hexagondiff.tensor.ElementType;
import org.jspecify.annotations.Nullable;

/**
 * The inputs that hold integers, such as an image's bytes. Both graphs start by rounding them. So
 * in a box with whole limits, every point stands for an input of the models that is in the box too.
 */
public final class WholeInputs {
  /** The inputs from {@code from} up to {@code to}. */
  private record Run(int from, int to, ElementType type) {}

  private final List<Run> runs;
  private final BitSet sampled;

  /** An input with the sampled values that the graphs were made for, or null. */
  private final double @Nullable [] held;

  public WholeInputs(Model first, Model second, double @Nullable [] held) {
    this.held = held;
    sampled = SampledInputs.columns(first.inputs());
    runs = runs(first);
    List<Run> theirs = runs(second);
    if (((!runs.isEmpty() || !theirs.isEmpty()) && !runs.equals(theirs))
        || !sampled.equals(SampledInputs.columns(second.inputs()))) {
      throw new Refusal(
          ("the first network's inputs hold "
                  + types(first)
                  + ", but the second's "
                  + types(second))
              + "; an input of integers must have one type in both");
    }
  }

  private static List<Run> runs(Model model) {
    List<Run> runs = new ArrayList<>();
    int from = 0;
    for (ModelPort port : model.free()) {
      for (ElementType type : ElementType.values()) {
        if (!type.isFloating() && !port.isSampled() && type.toString().equals(port.type())) {
          runs.add(new Run(from, from + port.size(), type));
        }
      }
      from += port.size();
    }
    return runs;
  }

  private static String types(Model model) {
    return String.join(", ", model.free().stream().map(ModelPort::type).toList());
  }

  /** The same cases, with each box cut down to the integers in it. */
  public List<Case> narrowed(List<Case> cases) {
    return runs.isEmpty() ? cases : cases.stream().map(this::narrowed).toList();
  }

  private Case narrowed(Case given) {
    if (given.violation() instanceof Violation.Satisfies query) {
      requireUnread(query.formula());
    }
    Box box = given.box();
    Box whole =
        new Box(
            box.lower().clone(),
            box.upper().clone(),
            box.innerLower().clone(),
            box.innerUpper().clone());
    for (Run run : runs) {
      for (int i = run.from; i < run.to; i++) {
        double lower = Math.max(run.type.least, Math.ceil(box.innerLower()[i]));
        double upper = Math.min(run.type.greatest, Math.floor(box.innerUpper()[i]));
        if (lower > upper) {
          throw new Refusal(
              ("input " + i + " holds " + run.type + ", but no such number lies between ")
                  + (box.lower()[i] + " and " + box.upper()[i]));
        }
        whole.lower()[i] = whole.innerLower()[i] = lower + 0.0;
        whole.upper()[i] = whole.innerUpper()[i] = upper + 0.0;
      }
    }
    return new Case(whole, given.violation());
  }

  /** A formula would see the point before it is rounded. */
  private void requireUnread(Formula formula) {
    if (formula instanceof Formula.Atom atom) {
      for (Formula.Term term : atom.terms()) {
        if (term.source() == Formula.Source.INPUT
            && runs.stream().anyMatch(run -> term.index() >= run.from && term.index() < run.to)) {
          throw new Refusal(
              "input " + term.index() + " holds integers, so a query may only give it limits");
        }
      }
    } else {
      formula.parts().forEach(this::requireUnread);
    }
  }

  /** Makes a point's values the integers that the networks read, in place, and returns it. */
  public double[] rounded(double[] input) {
    // A region's clip or rounding may have changed these columns, which no graph reads.
    for (int i = sampled.nextSetBit(0); held != null && i >= 0; i = sampled.nextSetBit(i + 1)) {
      input[i] = held[i];
    }
    for (Run run : runs) {
      for (int i = run.from; i < run.to; i++) {
        input[i] = Math.max(run.type.least, Math.min(run.type.greatest, Math.rint(input[i]))) + 0.0;
      }
    }
    return input;
  }
}
