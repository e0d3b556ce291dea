package org.hexagondiff.vnnlib;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hexagondiff.query.Box;
import org.hexagondiff.query.Formula;
import org.hexagondiff.query.Formula.All;
import org.hexagondiff.query.Formula.Any;
import org.hexagondiff.query.Formula.Atom;
import org.hexagondiff.vnnlib.Decimals.Bracket;
import org.jspecify.annotations.Nullable;

/** The tightest exact limits known for each input. Side 2i is input i's lower, 2i+1 its upper. */
final class Bounds {
  private final @Nullable Atom[] sides;
  private int emptyInput = -1;

  Bounds(int inputs) {
    sides = new Atom[2 * inputs];
  }

  Bounds(Bounds other) {
    sides = other.sides.clone();
    emptyInput = other.emptyInput;
  }

  /** Narrows to the smallest box around the formula that its bounds show. */
  void narrow(Formula formula) {
    if (formula instanceof Any) {
      for (Atom bound : hull(formula).values()) {
        add(bound);
      }
    } else if (formula instanceof All all) {
      for (Formula part : all.parts()) {
        narrow(part);
      }
    } else if (Formulas.isBound(formula)) {
      add((Atom) formula);
    }
  }

  private void add(Atom bound) {
    int side = side(bound);
    Atom known = sides[side];
    if (known == null || tighter(bound, known)) {
      sides[side] = bound;
      Atom opposite = sides[side ^ 1];
      if (emptyInput < 0 && opposite != null && exclusive(bound, opposite)) {
        emptyInput = side / 2;
      }
    }
  }

  private static Map<Integer, Atom> hull(Formula formula) {
    if (formula instanceof Atom atom) {
      return Formulas.isBound(atom) ? Map.of(side(atom), atom) : Map.of();
    }
    List<Formula> parts = formula.parts();
    Map<Integer, Atom> hull = new HashMap<>();
    for (int i = 0; i < parts.size(); i++) {
      Map<Integer, Atom> part = hull(parts.get(i));
      hull = i == 0 || formula instanceof All ? meet(hull, part) : join(hull, part);
      if (hull.isEmpty() && formula instanceof Any) {
        break;
      }
    }
    return hull;
  }

  /** Pours the smaller map into the larger, so that deep nesting does not copy it at each level. */
  private static Map<Integer, Atom> meet(Map<Integer, Atom> own, Map<Integer, Atom> part) {
    boolean swap = part.size() > Math.max(own.size(), 1);
    Map<Integer, Atom> larger = swap ? part : own;
    for (Atom bound : (swap ? own : part).values()) {
      Atom known = larger.get(side(bound));
      if (known == null || tighter(bound, known)) {
        larger.put(side(bound), bound);
      }
    }
    return larger;
  }

  private static Map<Integer, Atom> join(Map<Integer, Atom> a, Map<Integer, Atom> b) {
    Map<Integer, Atom> common = new HashMap<>();
    for (Atom bound : b.values()) {
      Atom other = a.get(side(bound));
      if (other != null) {
        common.put(side(bound), tighter(bound, other) ? other : bound);
      }
    }
    return common;
  }

  private static int side(Atom bound) {
    return 2 * bound.terms().get(0).index() + (lead(bound).signum() > 0 ? 0 : 1);
  }

  static BigDecimal lead(Atom atom) {
    return atom.terms().get(0).coefficient();
  }

  /** Whether {@code a} excludes more than {@code b}, whose terms are a positive multiple of a's. */
  static boolean tighter(Atom a, Atom b) {
    int order = slack(a, b).compareTo(slack(b, a));
    return order < 0 || (order == 0 && a.strict() && !b.strict());
  }

  /**
   * Whether nothing satisfies both, where the terms of one are a negative multiple of the other.
   */
  static boolean exclusive(Atom a, Atom b) {
    int room = slack(a, b).compareTo(slack(b, a).negate());
    return room < 0 || (room == 0 && (a.strict() || b.strict()));
  }

  /** The constant of an atom, on a scale that it shares with the other. */
  private static BigDecimal slack(Atom atom, Atom other) {
    return atom.constant().multiply(lead(other).abs());
  }

  /** An input that no value satisfies, or -1. */
  int emptyInput() {
    return emptyInput;
  }

  /** Rounds to doubles; a missing limit is infinite. */
  Box rounded() {
    int size = sides.length / 2;
    Box box = new Box(new double[size], new double[size], new double[size], new double[size]);
    for (int side = 0; side < sides.length; side++) {
      round(side, box);
    }
    return box;
  }

  /** Rounds only what differs from the bounds that these were copied from. */
  Box rounded(Bounds parent, Box outer) {
    Box box =
        new Box(
            outer.lower().clone(),
            outer.upper().clone(),
            outer.innerLower().clone(),
            outer.innerUpper().clone());
    for (int side = 0; side < sides.length; side++) {
      Atom own = sides[side];
      Atom inherited = parent.sides[side];
      if (own != null && (inherited == null || tighter(own, inherited))) {
        round(side, box);
      }
    }
    return box;
  }

  private void round(int side, Box box) {
    // Either side reads "plus or minus x is at most constant / |coefficient|".
    double outer = Double.POSITIVE_INFINITY;
    double inner = outer;
    Atom bound = sides[side];
    if (bound != null) {
      Bracket limit = Decimals.bracket(bound.constant(), lead(bound).abs());
      outer = limit.above();
      inner = bound.strict() && limit.below() == outer ? Math.nextDown(outer) : limit.below();
    }
    int i = side / 2;
    // Sums with zero keep negative zeros out of the box.
    if (side % 2 == 0) {
      box.lower()[i] = 0.0 - outer;
      box.innerLower()[i] = 0.0 - inner;
    } else {
      box.upper()[i] = 0.0 + outer;
      box.innerUpper()[i] = 0.0 + inner;
    }
  }
}
