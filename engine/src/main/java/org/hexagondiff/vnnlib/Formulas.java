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
    List<Formula> flat = new ArrayList<>(parts.size());
    for (Formula part : parts) {
      if (isFalse(part)) {
        return FALSE;
      } else if (part instanceof All all) {
        flat.addAll(all.parts());
      } else {
        flat.add(part);
      }
    }
    return flat.size() == 1 ? flat.get(0) : new All(List.copyOf(flat));
  }

  static Formula any(List<Formula> parts) {
    List<Formula> flat = new ArrayList<>(parts.size());
    for (Formula part : parts) {
      if (isTrue(part)) {
        return TRUE;
      } else if (part instanceof Any any) {
        flat.addAll(any.parts());
      } else {
        flat.add(part);
      }
    }
    return flat.size() == 1 ? flat.get(0) : new Any(List.copyOf(flat));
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
    return with(
        term,
        c.equals(BigDecimal.ONE) ? MINUS_ONE : c.equals(MINUS_ONE) ? BigDecimal.ONE : c.negate());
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
    for (Formula part : parts(formula)) {
      if (constrainsInputs(part) == conjunction) {
        return conjunction;
      }
    }
    return !conjunction;
  }

  /** The operands of a connective. */
  static List<Formula> parts(Formula connective) {
    return connective instanceof All all ? all.parts() : ((Any) connective).parts();
  }

  private static final class ByVariable implements Comparator<Term> {
    @Override
    public int compare(Term a, Term b) {
      int bySource = a.source().compareTo(b.source());
      return bySource != 0 ? bySource : Integer.compare(a.index(), b.index());
    }
  }
}
