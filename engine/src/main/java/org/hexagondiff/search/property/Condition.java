package org.hexagondiff.search.property;

import java.util.List;
import org.eclipse.collections.api.list.primitive.MutableIntList;

/**
 * How a goal's atoms combine into a violation. The atoms are numbered from left to right, and are
 * given as an array of their upper bounds, in which a refuted atom has negative infinity.
 */
public sealed interface Condition {
  /** A bound on the violation: it is refuted once this is below the threshold. */
  double bound(double[] atoms);

  /** One past the number of the last atom in it. */
  int end();

  /** Adds the atoms that can still help to refute the violation. */
  void open(double[] atoms, double threshold, MutableIntList into);

  /**
   * Adds the atoms to work on, which together would refute it: one part of each conjunction.
   *
   * @param expand whether a conjunction turns to its last part, in case the most promising one is
   *     true
   */
  void critical(double[] atoms, double threshold, boolean expand, MutableIntList into);

  /**
   * Adds the open atoms that are left when every disjunction above {@code atom} is cut down to it.
   */
  void alternative(int atom, double[] atoms, double threshold, MutableIntList into);

  /** Whether an atom is asserted beside a disjunction, which its sides cannot stand in for. */
  boolean besideChoice(int atom);

  record Leaf(int atom) implements Condition {
    @Override
    public double bound(double[] atoms) {
      return atoms[atom];
    }

    @Override
    public int end() {
      return atom + 1;
    }

    @Override
    public void open(double[] atoms, double threshold, MutableIntList into) {
      if (atoms[atom] >= threshold) {
        into.add(atom);
      }
    }

    @Override
    public void critical(double[] atoms, double threshold, boolean expand, MutableIntList into) {
      open(atoms, threshold, into);
    }

    @Override
    public void alternative(int chosen, double[] atoms, double threshold, MutableIntList into) {
      open(atoms, threshold, into);
    }

    @Override
    public boolean besideChoice(int chosen) {
      return false;
    }
  }

  record Any(List<Condition> parts, int end) implements Condition {
    @Override
    public double bound(double[] atoms) {
      double bound = Double.NEGATIVE_INFINITY;
      for (int k = 0; k < parts.size(); k++) {
        bound = Math.max(bound, parts.get(k).bound(atoms));
      }
      return bound;
    }

    @Override
    public void open(double[] atoms, double threshold, MutableIntList into) {
      for (int k = 0; k < parts.size(); k++) {
        parts.get(k).open(atoms, threshold, into);
      }
    }

    @Override
    public void critical(double[] atoms, double threshold, boolean expand, MutableIntList into) {
      for (int k = 0; k < parts.size(); k++) {
        parts.get(k).critical(atoms, threshold, expand, into);
      }
    }

    @Override
    public void alternative(int atom, double[] atoms, double threshold, MutableIntList into) {
      parts.get(holder(parts, atom)).alternative(atom, atoms, threshold, into);
    }

    @Override
    public boolean besideChoice(int atom) {
      return parts.get(holder(parts, atom)).besideChoice(atom);
    }
  }

  /** A conjunction of at least one part. */
  record All(List<Condition> parts, int end) implements Condition {
    @Override
    public double bound(double[] atoms) {
      double bound = Double.POSITIVE_INFINITY;
      for (int k = 0; k < parts.size(); k++) {
        bound = Math.min(bound, parts.get(k).bound(atoms));
      }
      return bound;
    }

    @Override
    public void open(double[] atoms, double threshold, MutableIntList into) {
      if (bound(atoms) >= threshold) {
        for (int k = 0; k < parts.size(); k++) {
          parts.get(k).open(atoms, threshold, into);
        }
      }
    }

    @Override
    public void critical(double[] atoms, double threshold, boolean expand, MutableIntList into) {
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
        (expand && last instanceof Any ? last : lowest).critical(atoms, threshold, expand, into);
      }
    }

    @Override
    public void alternative(int atom, double[] atoms, double threshold, MutableIntList into) {
      int holder = holder(parts, atom);
      for (int k = 0; k < parts.size(); k++) {
        if (k == holder) {
          parts.get(k).alternative(atom, atoms, threshold, into);
        } else {
          parts.get(k).open(atoms, threshold, into);
        }
      }
    }

    @Override
    public boolean besideChoice(int atom) {
      int holder = holder(parts, atom);
      for (int k = 0; k < parts.size(); k++) {
        if (k != holder && parts.get(k) instanceof Any) {
          return true;
        }
      }
      return parts.get(holder).besideChoice(atom);
    }
  }

  private static int holder(List<Condition> parts, int atom) {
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
