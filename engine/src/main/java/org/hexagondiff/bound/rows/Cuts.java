package org.hexagondiff.bound.rows;

import org.hexagondiff.graph.Limits;

/**
 * Splits on neurons as half-spaces of the input, for a box with few free inputs. A row is then
 * maximised over what they leave of the box, which is exact once no neuron is unstable.
 *
 * <p>With {@code u} the input scaled to the cube, a swept row with slopes {@code c} and bound
 * {@code b} is at most {@code b - |c|_1 + c . u}. A split's atom is such a row and is not negative,
 * so any multiple of it may be added to another row.
 */
public final class Cuts {
  /** Leaving a cut out only loosens bounds. */
  private static final int MOST_CUTS = 96;

  private final Range box;
  private final double gamma;
  private final DualSimplex simplex = new DualSimplex(Limits.FEW_TO_CUT, MOST_CUTS);
  private final int[] inputs = new int[Limits.FEW_TO_CUT];
  private final double[] radii = new double[Limits.FEW_TO_CUT];
  private final double[] slopes = new double[Limits.FEW_TO_CUT];
  private final double[] normals = new double[MOST_CUTS * Limits.FEW_TO_CUT];
  private final double[] offsets = new double[MOST_CUTS];
  private final double[] norms = new double[MOST_CUTS];
  private int size;
  private int count;

  public Cuts(Range box, double gamma) {
    this.box = box;
    this.gamma = gamma;
  }

  /**
   * Drops all cuts, takes up the box, and returns whether it has few enough free inputs for cuts.
   */
  public boolean fitBox() {
    count = 0;
    size = 0;
    for (int input = 0; input < box.lower.length; input++) {
      if (box.lower[input] < box.upper[input]) {
        if (size == Limits.FEW_TO_CUT) {
          return false;
        }
        inputs[size] = input;
        radii[size++] = 0.5 * (box.upper[input] - box.lower[input]);
      }
    }
    return true;
  }

  /** Adds a swept row that is not negative in the region, with its bound over the box. */
  public void add(Strips strips, int row, double bound) {
    double norm = load(strips, row);
    boolean crossesBox = norm > 0 && bound < 2 * norm;
    if (crossesBox && count < MOST_CUTS) {
      System.arraycopy(slopes, 0, normals, count * size, size);
      norms[count] = norm;
      offsets[count++] = bound - norm + gamma * (Math.abs(bound) + norm) + Rounding.UNDERFLOW;
    }
  }

  /** Lowers a swept row's bound over the box to one over the region. */
  public double tighten(Strips strips, int row, double bound) {
    if (count == 0) {
      return bound;
    }
    double norm = load(strips, row);
    if (!simplex.solve(slopes, size, normals, offsets, norms, count)) {
      return bound;
    }
    double sum = bound - norm;
    double magnitude = Math.abs(bound) + norm;
    for (int k = 0; k < count; k++) {
      double multiplier = simplex.multipliers[k];
      if (multiplier > 0) {
        sum += multiplier * offsets[k];
        magnitude += multiplier * (Math.abs(offsets[k]) + norms[k]);
        for (int i = 0; i < size; i++) {
          slopes[i] += multiplier * normals[k * size + i];
        }
      }
    }
    for (int i = 0; i < size; i++) {
      sum += Math.abs(slopes[i]);
    }
    double tightened = sum + (gamma * magnitude + Rounding.UNDERFLOW);
    return Double.isFinite(tightened) && tightened < bound ? tightened : bound;
  }

  public boolean isEmpty() {
    return count == 0;
  }

  /** Writes the input at which a swept row is largest. It only guides the search. */
  public void peak(Strips strips, int row, double[] point) {
    for (int input = 0; input < point.length; input++) {
      point[input] = strips.get(0, input, row) > 0 ? box.upper[input] : box.lower[input];
    }
    if (count == 0) {
      return;
    }
    load(strips, row);
    simplex.solve(slopes, size, normals, offsets, norms, count);
    for (int i = 0; i < size; i++) {
      int input = inputs[i];
      double u = simplex.vertex[i];
      point[input] = box.offset[input] + radii[i] * (u > -1 ? (u < 1 ? u : 1) : -1);
    }
  }

  private double load(Strips strips, int row) {
    double norm = 0;
    for (int i = 0; i < size; i++) {
      slopes[i] = strips.get(0, inputs[i], row) * radii[i];
      norm += Math.abs(slopes[i]);
    }
    return norm;
  }
}
