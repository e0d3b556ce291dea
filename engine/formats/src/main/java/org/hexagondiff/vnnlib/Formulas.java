package org.hexagondiff.vnnlib;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.hexagondiff.query.Formula;
import org.hexagondiff.query.Formula.All;
import org.hexagondiff.query.Formula.Any;
import org.hexagondiff.query.Formula.Atom;
import org.hexagondiff.query.Formula.Source;
import org.hexagondiff.query.Formula.Term;

/** Builds formulas with constants folded away and like connectives flattened, and inspects them. */
final class Formulas {
  static final Formula TRUE = new All(List.of());
  static final Formula FALSE = new Any(List.of());

  private static final BigDecimal MINUS_ONE = BigDecimal.ONE.negate();

  private Formulas() {}

  static boolean isTrue(Formula formula) {
    return formula instanceof All all && all.parts().isEmpty();
  }

  static boolean isFalse(Formula formula) {
    return formula instanceof Any any && any.parts().isEmpty();
  }

  static List<Formula> conjuncts(Formula formula) {
    return formula instanceof All all ? all.parts() : List.of(formula);
  }

  static Formula all(List<Formula> parts) {
    return flattened(joined(true, parts));
  }

  static Formula any(List<Formula> parts) {
    return flattened(joined(false, parts));
  }

  /** Folds constants but leaves nesting, as flattening at every level would be quadratic. */
  static Formula joined(boolean conjunction, List<Formula> parts) {
    List<Formula> kept = new ArrayList<>(parts.size());
    for (Formula part : parts) {
      if (conjunction ? isFalse(part) : isTrue(part)) {
        return part;
      } else if (!isTrue(part) && !isFalse(part)) {
        kept.add(part);
      }
    }
    return kept.size() == 1 ? kept.get(0) : connective(conjunction, kept);
  }

  /** Merges each connective with those of its own kind directly below it, at every depth. */
  static Formula flattened(Formula formula) {
    if (formula instanceof Atom) {
      return formula;
    }
    List<Formula> parts = new ArrayList<>();
    gather(formula, parts);
    return connective(formula instanceof All, parts);
  }

  private static void gather(Formula connective, List<Formula> operands) {
    for (Formula part : connective.parts()) {
      if (part.getClass() == connective.getClass()) {
        gather(part, operands);
      } else {
        operands.add(flattened(part));
      }
    }
  }

  private static Formula connective(boolean conjunction, List<Formula> parts) {
    return conjunction ? new All(List.copyOf(parts)) : new Any(List.copyOf(parts));
  }

  /** The terms must be {@link #collected}. */
  static Formula atom(List<Term> terms, BigDecimal constant, boolean strict) {
    if (terms.isEmpty()) {
      return constant.signum() >= (strict ? 1 : 0) ? TRUE : FALSE;
    }
    return new Atom(terms, constant, strict);
  }

  /** Returns the terms in order, with one for each variable and none that is zero. */
  static List<Term> collected(List<Term> terms) {
    if (terms.size() == 1) {
      Term only = terms.get(0);
      return only.coefficient().signum() == 0 ? List.of() : List.of(only);
    }
    List<Term> sorted = new ArrayList<>(terms);
    Comparator<Term> order = new ByVariable();
    sorted.sort(order);
    List<Term> sums = new ArrayList<>(sorted.size());
    int next = 0;
    while (next < sorted.size()) {
      Term sum = sorted.get(next++);
      while (next < sorted.size() && order.compare(sum, sorted.get(next)) == 0) {
        sum = with(sum, sum.coefficient().add(sorted.get(next++).coefficient()));
      }
      if (sum.coefficient().signum() != 0) {
        sums.add(sum);
      }
    }
    return List.copyOf(sums);
  }

  static Term with(Term term, BigDecimal coefficient) {
    return new Term(term.source(), term.index(), coefficient);
  }

  /** Nearly every coefficient is 1 or -1, so those are shared. */
  static Term negated(Term term) {
    BigDecimal c = term.coefficient();
    if (c.compareTo(BigDecimal.ONE) == 0) {
      return with(term, MINUS_ONE);
    }
    return with(term, c.compareTo(MINUS_ONE) == 0 ? BigDecimal.ONE : c.negate());
  }

  /** Whether the formula is a limit on one input. */
  static boolean isBound(Formula formula) {
    return formula instanceof Atom atom
        && atom.terms().size() == 1
        && atom.terms().get(0).source() == Source.INPUT;
  }

  /** Whether the formula can still exclude an input when comparisons of outputs count as true. */
  static boolean constrainsInputs(Formula formula) {
    if (formula instanceof Atom atom) {
      // Inputs sort first.
      return atom.terms().get(atom.terms().size() - 1).source() == Source.INPUT;
    }
    boolean conjunction = formula instanceof All;
    for (Formula part : formula.parts()) {
      if (constrainsInputs(part) == conjunction) {
        return conjunction;
      }
    }
    return !conjunction;
  }

  private static final class ByVariable implements Comparator<Term> {
    @Override
    public int compare(Term a, Term b) {
      int bySource = a.source().compareTo(b.source());
      return bySource != 0 ? bySource : Integer.compare(a.index(), b.index());
    }
  }
}
