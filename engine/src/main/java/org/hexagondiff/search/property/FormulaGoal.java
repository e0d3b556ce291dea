package org.hexagondiff.search.property;

import java.math.BigDecimal;
import java.util.List;
import org.hexagondiff.eval.Enclosure;
import org.hexagondiff.query.Formula;
import org.hexagondiff.query.Formula.Source;
import org.hexagondiff.query.Formula.Term;
import org.jspecify.annotations.Nullable;

/**
 * A formula, valued by its least part for "and" and its greatest for "or". Each alternative of an
 * "or" is an aim. Within an "and" only the part with most aims is steered, and the others follow
 * their best alternative, so nothing is multiplied out.
 */
final class FormulaGoal implements AttackGoal {
  /** The aim of a part that follows its best alternative. */
  private static final int FREE = -1;

  private final Part root;
  private final @Nullable Part[] lowest = new Part[2];

  /** A formula with its value at the point last scored. */
  private static final class Part {
    final Formula formula;
    final Part[] parts;
    final double[] coefficients;
    final double constant;
    int aims = 1;
    int steered;
    double value;

    Part(Formula formula) {
      this.formula = formula;
      List<Term> terms = formula instanceof Formula.Atom atom ? atom.terms() : List.of();
      coefficients = new double[terms.size()];
      for (int k = 0; k < coefficients.length; k++) {
        coefficients[k] = terms.get(k).coefficient().doubleValue();
      }
      constant = formula instanceof Formula.Atom atom ? atom.constant().doubleValue() : 0;
      parts = new Part[formula.parts().size()];
      int total = 0;
      for (int k = 0; k < parts.length; k++) {
        parts[k] = new Part(formula.parts().get(k));
        total += parts[k].aims;
        steered = parts[k].aims > parts[steered].aims ? k : steered;
      }
      if (parts.length > 0) {
        aims = formula instanceof Formula.Any ? total : parts[steered].aims;
      }
    }
  }

  FormulaGoal(Formula formula) {
    root = new Part(formula);
  }

  @Override
  public int aims() {
    return root.aims;
  }

  @Override
  public double score(double[] input, double[] first, double[] second, double[] values) {
    evaluate(root, input, first, second);
    spread(root, Double.POSITIVE_INFINITY, values, 0);
    return root.value;
  }

  private static void evaluate(Part part, double[] input, double[] first, double[] second) {
    if (part.formula instanceof Formula.Atom atom) {
      double sum = 0;
      for (int k = 0; k < part.coefficients.length; k++) {
        Term term = atom.terms().get(k);
        sum += part.coefficients[k] * choose(term.source(), input, first, second)[term.index()];
      }
      sum += part.constant;
      part.value = sum != 0 ? sum : atom.strict() ? -TIE : TIE;
      return;
    }
    boolean all = part.formula instanceof Formula.All;
    part.value = all ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
    for (Part member : part.parts) {
      evaluate(member, input, first, second);
      part.value = all ? Math.min(part.value, member.value) : Math.max(part.value, member.value);
    }
  }

  /** Writes the values of a part's aims, none above what the conditions around it allow. */
  private static void spread(Part part, double cap, double[] values, int at) {
    if (part.aims == 1) {
      values[at] = Math.min(cap, part.value);
    } else if (part.formula instanceof Formula.Any) {
      for (Part member : part.parts) {
        spread(member, cap, values, at);
        at += member.aims;
      }
    } else {
      for (int k = 0; k < part.parts.length; k++) {
        cap = k == part.steered ? cap : Math.min(cap, part.parts[k].value);
      }
      spread(part.parts[part.steered], cap, values, at);
    }
  }

  @Override
  public double condition(int aim, int rank, ConditionSlopes form) {
    lowest[0] = null;
    lowest[1] = null;
    findLowest(root, aim);
    Part part = lowest[rank];
    if (part == null) {
      return Double.POSITIVE_INFINITY;
    }
    List<Term> terms = ((Formula.Atom) part.formula).terms();
    for (int k = 0; k < part.coefficients.length; k++) {
      Term term = terms.get(k);
      choose(term.source(), form.input, form.first, form.second)[term.index()] +=
          part.coefficients[k];
    }
    return part.value;
  }

  private void findLowest(Part part, int aim) {
    if (part.formula instanceof Formula.Atom) {
      if (isBelow(part, lowest[0])) {
        lowest[1] = lowest[0];
        lowest[0] = part;
      } else if (isBelow(part, lowest[1])) {
        lowest[1] = part;
      }
    } else if (part.formula instanceof Formula.All) {
      for (int k = 0; k < part.parts.length; k++) {
        findLowest(part.parts[k], k == part.steered ? aim : FREE);
      }
    } else {
      for (Part member : part.parts) {
        if (aim == FREE ? member.value >= part.value : aim < member.aims) {
          findLowest(member, aim);
          return;
        }
        aim = aim == FREE ? FREE : aim - member.aims;
      }
    }
  }

  private static boolean isBelow(Part part, @Nullable Part other) {
    return other == null || part.value < other.value;
  }

  @Override
  public boolean isCertain(Enclosure input, Enclosure first, Enclosure second) {
    return isCertain(root, input, first, second);
  }

  private static boolean isCertain(Part part, Enclosure input, Enclosure first, Enclosure second) {
    if (part.formula instanceof Formula.Atom atom) {
      BigDecimal least = atom.constant();
      for (Term term : atom.terms()) {
        Enclosure tensor = choose(term.source(), input, first, second);
        boolean rising = term.coefficient().signum() > 0;
        double end = rising ? tensor.lower(term.index()) : tensor.upper(term.index());
        least = least.add(term.coefficient().multiply(new BigDecimal(end)));
      }
      return least.signum() >= (atom.strict() ? 1 : 0);
    }
    boolean all = part.formula instanceof Formula.All;
    for (Part member : part.parts) {
      if (isCertain(member, input, first, second) != all) {
        return !all;
      }
    }
    return all;
  }

  private static <T> T choose(Source source, T input, T first, T second) {
    if (source == Source.INPUT) {
      return input;
    }
    return source == Source.FIRST ? first : second;
  }
}
