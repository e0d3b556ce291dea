package org.hexagondiff.search.property;

import java.util.List;
import org.eclipse.collections.api.list.primitive.MutableIntList;

/**
 * How a goal's atoms combine into a violation. The atoms are numbered from left to right, and are
 * given as an array of their upper bounds, in which a refuted atom has negative infinity.
 *
 * @param parts none for an atom, and at least one for a conjunction
 * @param end one past the number of the last atom in it
 */
public record Condition(Kind kind, List<Condition> parts, int end) {
  /** An atom, a disjunction or a conjunction. */
  public enum Kind {
    ATOM,
    ANY,
    ALL
  }

  /** A bound on the violation: it is refuted once this is below the threshold. */
  public double bound(double[] atoms) {
    if (kind == Kind.ATOM) {
      return atoms[end - 1];
    }
    double bound = kind == Kind.ANY ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    for (int k = 0; k < parts.size(); k++) {
      double part = parts.get(k).bound(atoms);
      bound = kind == Kind.ANY ? Math.max(bound, part) : Math.min(bound, part);
    }
    return bound;
  }

  /** Adds the atoms that can still help to refute the violation. */
  public void open(double[] atoms, double threshold, MutableIntList into) {
    if (kind == Kind.ANY || bound(atoms) >= threshold) {
      if (kind == Kind.ATOM) {
        into.add(end - 1);
      }
      for (int k = 0; k < parts.size(); k++) {
        parts.get(k).open(atoms, threshold, into);
      }
    }
  }

  /**
   * Adds the atoms to work on, which together would refute it: one part of each conjunction.
   *
   * @param expand whether a conjunction turns to its last part, in case the most promising one is
   *     true
   */
  public void critical(double[] atoms, double threshold, boolean expand, MutableIntList into) {
    if (kind == Kind.ATOM) {
      open(atoms, threshold, into);
    } else if (kind == Kind.ANY) {
      for (int k = 0; k < parts.size(); k++) {
        parts.get(k).critical(atoms, threshold, expand, into);
      }
    } else {
      Condition lowest = parts.get(0);
      double least = Double.POSITIVE_INFINITY;
      for (int k = 0; k < parts.size(); k++) {
        double bound = parts.get(k).bound(atoms);
        if (bound < least) {
          least = bound;
          lowest = parts.get(k);
        }
      }
      if (least >= threshold) {
        Condition last = parts.get(parts.size() - 1);
        (expand && last.kind == Kind.ANY ? last : lowest).critical(atoms, threshold, expand, into);
      }
    }
  }

  /**
   * Adds the open atoms that are left when every disjunction above {@code atom} is cut down to it.
   */
  public void alternative(int atom, double[] atoms, double threshold, MutableIntList into) {
    if (kind == Kind.ATOM) {
      open(atoms, threshold, into);
    } else if (kind == Kind.ANY) {
      parts.get(holder(atom)).alternative(atom, atoms, threshold, into);
    } else {
      int holder = holder(atom);
      for (int k = 0; k < parts.size(); k++) {
        if (k == holder) {
          parts.get(k).alternative(atom, atoms, threshold, into);
        } else {
          parts.get(k).open(atoms, threshold, into);
        }
      }
    }
  }

  /** Whether an atom is asserted beside a disjunction, which its sides cannot stand in for. */
  public boolean besideChoice(int atom) {
    int holder = holder(atom);
    for (int k = 0; kind == Kind.ALL && k < parts.size(); k++) {
      if (k != holder && parts.get(k).kind == Kind.ANY) {
        return true;
      }
    }
    return kind != Kind.ATOM && parts.get(holder).besideChoice(atom);
  }

  private int holder(int atom) {
    int low = 0;
    int high = parts.size() - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (parts.get(middle).end() <= atom) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
