package org.hexagondiff.vnnlib;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.hexagondiff.query.Formula.Source;
import org.hexagondiff.query.Formula.Term;

/**
 * Which inputs of two networks are asserted equal. Comparisons are merged onto one input as they
 * are read, which is exact because a query is refused unless every element turns out to be tied.
 */
final class Ties {
  private final BitSet firstAtLeast = new BitSet();
  private final BitSet firstAtMost = new BitSet();

  /** Notes that the sum of these collected terms is never negative. */
  void note(List<Term> terms) {
    if (terms.size() != 2) {
      return;
    }
    Term second = terms.get(0);
    Term first = terms.get(1);
    if (first.source() == Source.INPUT
        && second.index() == ~first.index()
        && first.coefficient().add(second.coefficient()).signum() == 0) {
      (first.coefficient().signum() > 0 ? firstAtLeast : firstAtMost).set(first.index());
    }
  }

  int firstUntied() {
    return Math.min(firstAtLeast.nextClearBit(0), firstAtMost.nextClearBit(0));
  }

  /** Returns collected terms with the second network's inputs replaced by the first's. */
  static List<Term> merged(List<Term> terms) {
    if (terms.isEmpty() || terms.get(0).index() >= 0) {
      return terms;
    }
    List<Term> shared = new ArrayList<>(terms.size());
    for (Term term : terms) {
      shared.add(
          term.index() < 0 ? new Term(Source.INPUT, ~term.index(), term.coefficient()) : term);
    }
    return Formulas.collected(shared);
  }
}
