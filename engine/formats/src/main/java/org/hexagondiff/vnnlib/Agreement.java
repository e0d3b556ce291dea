package org.hexagondiff.vnnlib;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.query.Formula;
import org.hexagondiff.query.Formula.All;
import org.hexagondiff.query.Formula.Atom;
import org.hexagondiff.query.Formula.Source;
import org.hexagondiff.query.Formula.Term;

/** Spots a two-network query that states the property where it should state the violation. */
final class Agreement {
  private Agreement() {}

  /** Whether equal outputs are enough to make the formula true. */
  static boolean satisfies(Formula formula) {
    if (formula instanceof Atom atom) {
      List<Term> terms = new ArrayList<>();
      for (Term term : atom.terms()) {
        boolean second = term.source() == Source.SECOND;
        terms.add(second ? new Term(Source.FIRST, term.index(), term.coefficient()) : term);
      }
      return Formulas.isTrue(
          Formulas.atom(Formulas.collected(terms), atom.constant(), atom.strict()));
    }
    boolean conjunction = formula instanceof All;
    for (Formula part : formula.parts()) {
      if (satisfies(part) != conjunction) {
        return !conjunction;
      }
    }
    return conjunction;
  }
}
