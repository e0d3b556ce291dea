package org.hexagondiff.vnnlib;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hexagondiff.query.Box;
import org.hexagondiff.query.Formula;
import org.hexagondiff.query.Formula.Any;
import org.hexagondiff.query.Formula.Atom;
import org.hexagondiff.query.Formula.Term;
import org.jspecify.annotations.Nullable;

/**
 * Finds, in one walk, formulas that no network can satisfy: those that limit one linear form from
 * both sides with nothing between, or that ask of the inputs what the box cannot give.
 */
final class Contradictions {
  private record Change(Direction direction, @Nullable Atom previous) {}

  private final Box box;
  private final Map<Direction, Atom> tightest = new HashMap<>();

  Contradictions(Box box) {
    this.box = box;
  }

  /** Takes an atom as true from now on; returns false if it cannot be. */
  boolean assume(Atom atom) {
    return assume(atom, new ArrayList<>());
  }

  /** Returns false only if the formula cannot hold together with what is assumed. */
  boolean possible(Formula formula) {
    if (formula instanceof Any any) {
      for (Formula branch : any.parts()) {
        if (possible(branch)) {
          return true;
        }
      }
      return false;
    }
    List<Formula> conjuncts = Formulas.conjuncts(formula);
    List<Change> changes = new ArrayList<>();
    boolean possible = true;
    for (Formula part : conjuncts) {
      possible = possible && (!(part instanceof Atom atom) || assume(atom, changes));
    }
    for (Formula part : conjuncts) {
      possible = possible && (part instanceof Atom || possible(part));
    }
    for (int i = changes.size() - 1; i >= 0; i--) {
      Change change = changes.get(i);
      if (change.previous() == null) {
        tightest.remove(change.direction());
      } else {
        tightest.put(change.direction(), change.previous());
      }
    }
    return possible;
  }

  private boolean assume(Atom atom, List<Change> changes) {
    Atom opposite = tightest.get(new Direction(atom, -1));
    if ((opposite != null && Bounds.exclusive(atom, opposite)) || outsideBox(atom)) {
      return false;
    }
    Direction direction = new Direction(atom, 1);
    Atom known = tightest.get(direction);
    if (known == null || Bounds.tighter(atom, known)) {
      changes.add(new Change(direction, tightest.put(direction, atom)));
    }
    return true;
  }

  private boolean outsideBox(Atom atom) {
    if (!Formulas.constrainsInputs(atom)) {
      return false;
    }
    BigDecimal most = atom.constant();
    for (Term term : atom.terms()) {
      double corner = (term.coefficient().signum() > 0 ? box.upper() : box.lower())[term.index()];
      if (Double.isInfinite(corner)) {
        return false;
      }
      most = most.add(term.coefficient().multiply(new BigDecimal(corner)));
    }
    return most.signum() < (atom.strict() ? 1 : 0);
  }

  /** The terms of an atom, or their negation, up to a positive factor. */
  private static final class Direction {
    private final Atom atom;
    private final int sign;
    private final int hash;

    Direction(Atom atom, int sign) {
      this.atom = atom;
      this.sign = sign;
      BigDecimal unit = Bounds.lead(atom).abs();
      long mixed = 0;
      for (Term term : atom.terms()) {
        BigDecimal size = term.coefficient().abs();
        int ratio = size.compareTo(unit) == 0 ? 1 : ratioHash(size, unit);
        mixed = mix(mixed, ((long) term.source().name().hashCode() << 32) + term.index());
        mixed = mix(mixed, (long) ratio * sign * term.coefficient().signum());
      }
      hash = Long.hashCode(mixed);
    }

    private static long mix(long hash, long value) {
      return Long.rotateLeft((hash + value) * 0x9E3779B97F4A7C15L, 29);
    }

    /** Equal ratios round alike, however they are spelt. */
    private static int ratioHash(BigDecimal size, BigDecimal unit) {
      return size.divide(unit, MathContext.DECIMAL128).stripTrailingZeros().hashCode();
    }

    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(@Nullable Object object) {
      if (!(object instanceof Direction other)
          || atom.terms().size() != other.atom.terms().size()) {
        return false;
      }
      BigDecimal unit = Bounds.lead(atom).abs().multiply(BigDecimal.valueOf(other.sign));
      BigDecimal otherUnit = Bounds.lead(other.atom).abs().multiply(BigDecimal.valueOf(sign));
      for (int i = 0; i < atom.terms().size(); i++) {
        Term a = atom.terms().get(i);
        Term b = other.atom.terms().get(i);
        if (a.source() != b.source()
            || a.index() != b.index()
            || a.coefficient().multiply(otherUnit).compareTo(b.coefficient().multiply(unit)) != 0) {
          return false;
        }
      }
      return true;
    }
  }
}
