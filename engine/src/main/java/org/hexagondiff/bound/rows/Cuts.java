package org.hexagondiff.bound.rows;

import org.hexagondiff.graph.Limits;
import org.jspecify.annotations.Nullable;

/**
 * Splits on neurons as half-spaces of the input. A row is then maximised over what they leave of
 * the box, which is exact once no neuron is unstable.
 *
 * <p>With {@code u} the input scaled to the cube, a swept row with slopes {@code c} and bound
 * {@code b} is at most {@code b - |c|_1 + c . u}. A split's atom is such a row and is not negative,
 * so any multiple of it may be added to another row. The same goes for a {@link Clip}.
 */
public final class Cuts {
  /** Leaving a cut out only loosens bounds. */
  private static final int MOST_CUTS = 128;

  /** The first steps of the simplex bring most of its gain. */
  private static final int HURRIED_STEPS = 2;

  private final Range box;
  private final double gamma;

  /** These get their room with the first split, which most questions never need. */
  private DualSimplex simplex = new DualSimplex(0, 0);

  private int[] inputs = new int[0];
  private double[] radii = new double[0];

  /** The middle of every input, free or not. */
  private double[] centres = new double[0];

  private double[] slopes = new double[0];
  private int size;
  private boolean complete;
  private boolean hurried;

  public Cuts(Range box, double gamma) {
    this.box = box;
    // A tightened bound passes two more sums over the inputs, and one over the cuts.
    this.gamma = gamma + Rounding.gamma(2.0 * box.lower.length + MOST_CUTS);
  }

  /** Drops all cuts. */
  public void clear() {
    simplex.clear(0);
    size = 0;
    complete = false;
  }

  /** Takes up the box, for cuts to be added. */
  public void fitBox() {
    int all = box.lower.length;
    if (inputs.length < all) {
      inputs = new int[all];
      radii = new double[all];
      centres = new double[all];
      slopes = new double[all];
      long affordable = Limits.CUT_BYTES / (2L * Double.BYTES * all);
      simplex = new DualSimplex(all, (int) Math.min(MOST_CUTS, affordable));
    }
    size = 0;
    for (int input = 0; input < all; input++) {
      centres[input] = box.centre(input);
      if (box.lower[input] < box.upper[input]) {
        inputs[size] = input;
        radii[size++] = 0.5 * (box.upper[input] - box.lower[input]);
      }
    }
    simplex.clear(size);
    complete = true;
  }

  /** Adds a swept row that is not negative in the region, with its bound over the box. */
  public void add(Strips strips, int row, double bound) {
    double norm = load(strips, row);
    if (bound < 2 * norm) {
      add(bound - norm, Math.abs(bound), norm);
    }
  }

  /** Adds a clip that was made in this box, or in one around it. */
  public void add(Clip clip) {
    double norm = 0;
    for (int i = 0; i < size; i++) {
      slopes[i] = clip.slopes[inputs[i]] * radii[i];
      norm += Math.abs(slopes[i]);
    }
    double offset = clip.constant + atCentre(clip.slopes);
    if (offset < norm) {
      add(offset, Math.abs(clip.constant) + sizeAtCentre(clip.slopes), norm);
    }
  }

  /** Adds the slopes at hand, with an offset whose terms had this size. */
  private void add(double offset, double magnitude, double norm) {
    if (norm > 0 && simplex.isFull()) {
      complete = false;
    } else if (norm > 0) {
      simplex.add(slopes, offset + (gamma * (magnitude + norm) + Rounding.UNDERFLOW), norm);
    }
  }

  /**
   * The half-space outside which a swept row is below a level all over the region, unless that
   * leaves out none of the box. There is none before the first split.
   */
  public @Nullable Clip clip(Strips strips, int row, double bound, double level) {
    double tightened = tighten(strips, row, bound);
    if (!(tightened < bound)) {
      load(strips, row);
    }
    // The slopes at hand, with the cuts' multiples in them, are now those that gave the bound.
    double norm = 0;
    for (int i = 0; i < size; i++) {
      norm += Math.abs(slopes[i]);
    }
    double room = tightened - level;
    if (!(norm > 0 && room < 2 * norm)) {
      return null;
    }
    double[] unscaled = new double[centres.length];
    for (int i = 0; i < size; i++) {
      unscaled[inputs[i]] = slopes[i] / radii[i];
    }
    double allowance = gamma * (Math.abs(room) + norm + sizeAtCentre(unscaled));
    double constant = room - norm - atCentre(unscaled) + (allowance + Rounding.UNDERFLOW);
    return Double.isFinite(constant) ? new Clip(unscaled, constant) : null;
  }

  private double atCentre(double[] unscaled) {
    double sum = 0;
    for (int input = 0; input < centres.length; input++) {
      sum += unscaled[input] * centres[input];
    }
    return sum;
  }

  private double sizeAtCentre(double[] unscaled) {
    double sum = 0;
    for (int input = 0; input < centres.length; input++) {
      sum += Math.abs(unscaled[input]) * (Math.abs(centres[input]) + Rounding.TINY);
    }
    return sum;
  }

  /** Whether rows make do with the first steps of the simplex from now on. */
  public void hurry(boolean hurries) {
    hurried = hurries;
  }

  /** Lowers a swept row's bound over the box to one over the region. */
  public double tighten(Strips strips, int row, double bound) {
    if (isEmpty()) {
      return bound;
    }
    double norm = load(strips, row);
    solve(strips, norm);
    double sum = bound - norm;
    double magnitude = Math.abs(bound) + norm;
    for (int k = 0; k < simplex.count; k++) {
      double multiplier = simplex.multipliers[k];
      if (multiplier > 0) {
        sum += multiplier * simplex.offsets[k];
        magnitude += multiplier * (Math.abs(simplex.offsets[k]) + simplex.norms[k]);
        DualSimplex.addScaled(slopes, multiplier, simplex.normals[k], size);
      }
    }
    for (int i = 0; i < size; i++) {
      sum += Math.abs(slopes[i]);
    }
    double tightened = sum + (gamma * magnitude + Rounding.UNDERFLOW);
    return Double.isFinite(tightened) && tightened < bound ? tightened : bound;
  }

  /** The inputs that a step of the simplex goes through. */
  public int freeInputs() {
    return size;
  }

  public boolean isEmpty() {
    return simplex.count == 0;
  }

  /** Whether every split and clip has its cut, and every peak so far has met them all. */
  public boolean isComplete() {
    return complete;
  }

  /** Roughly the multiplications made so far. */
  public long work() {
    return simplex.work;
  }

  /** Writes the input at which a swept row is largest. It only guides the search. */
  public void peak(Strips strips, int row, double[] point) {
    for (int input = 0; input < point.length; input++) {
      point[input] = strips.get(0, input, row) > 0 ? box.upper[input] : box.lower[input];
    }
    if (isEmpty()) {
      return;
    }
    complete &= solve(strips, load(strips, row));
    for (int i = 0; i < size; i++) {
      int input = inputs[i];
      double u = simplex.vertex[i];
      point[input] = box.offset[input] + radii[i] * (u > -1 ? (u < 1 ? u : 1) : -1);
    }
  }

  /** A row that is alone is the last one again, but for a gradient step. */
  private boolean solve(Strips strips, double norm) {
    return simplex.solve(
        slopes, norm, strips.rows == 1, hurried ? HURRIED_STEPS : Integer.MAX_VALUE);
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
