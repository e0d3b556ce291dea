package org.hexagondiff.bound.packed;

import static org.hexagondiff.bound.stage.ActivationBounds.IDENTITY;
import static org.hexagondiff.bound.stage.ActivationBounds.ZERO;
import static org.hexagondiff.bound.stage.Stage.NONE;

import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.rows.Rounding;
import org.hexagondiff.bound.stage.ActivationBounds;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.hexagondiff.kernel.product.Intervals;
import org.jspecify.annotations.Nullable;

/**
 * An activation, or two twins, with the dense layers that they read. Those read the link before, or
 * else one tensor, the chain's <em>base</em>. A pass prepares a link when its first row comes, on
 * whichever thread that is.
 */
public final class Link {
  /**
   * With a difference of this share of its width, x gives y a range about as good as rows would.
   */
  private static final double CLOSE = 0.01;

  /** The tensor at which the chain ends. */
  public final int base;

  final ActivationBounds bounds;
  final @Nullable Link source;
  final Columns columns;
  final Steps steps;

  /** The live outputs, with those that need a step first, and the inputs of the layers. */
  final Variables own;

  final Variables read;
  int stepped;

  /** What the layers' product costs per unit of coefficient: on each x, each difference, each y. */
  final float[] errors;

  /** On the base, the radius of each variable. */
  final float[] radii;

  /** The activations' inputs: the first network's, and the difference. */
  final Terms x;

  final Terms d;

  private final Stage stage;
  private final Gbounds g;
  private final Range baseRange;
  private final Side first;
  private final Side second;
  private final double gamma;
  private final double[] yReaches;
  private final int[] passing;
  private final Intervals operands;

  /** The Euclidean length of the radii of the x that the layers read. */
  private double length;

  private boolean centred;
  private boolean packed;
  private boolean fits;

  /** Whether the layers' sums are far from any overflow. */
  private boolean modest;

  Link(
      ActivationBounds bounds,
      Entry xEntry,
      Entry yEntry,
      @Nullable Link source,
      Range[] ranges,
      double gamma,
      int allSlots) {
    this.bounds = bounds;
    this.source = source;
    this.gamma = gamma;
    stage = bounds.stage;
    g = bounds.gbounds;
    boolean onBase = source == null;
    base = source == null ? xEntry.input() : source.base;
    baseRange = ranges[base];
    own = new Variables(stage.slots);
    read = source == null ? new Variables(xEntry.layer().inputSize()) : source.own;
    int variables = read.index.length;
    first = new Side(xEntry, ranges[stage.xInput], variables, onBase, gamma);
    second =
        stage.isTwin() ? new Side(yEntry, ranges[stage.yInput], variables, onBase, gamma) : first;
    columns =
        new Columns(bounds, xEntry, yEntry, source != null && readsTwins() ? source.bounds : null);
    steps = new Steps(bounds, gamma, allSlots);
    x = new Terms(stage.slots);
    d = new Terms(stage.slots);
    yReaches = new double[stage.ySlot.length];
    errors = new float[3 * stage.slots];
    radii = new float[onBase ? variables : 0];
    passing = new int[stage.slots];
    operands = new Intervals(variables);
  }

  /** Whether a difference reaches the layers. */
  boolean readsTwins() {
    return source != null && source.stage.isTwin();
  }

  /** Starts a pass. */
  public void forget() {
    centred = false;
    packed = false;
    steps.trends.forget();
  }

  /**
   * Gives each pair whose second neuron is unstable the difference that intervals find, if that is
   * close. It most often settles that neuron with the first. Returns false if a hexagon is empty.
   */
  public boolean narrowSecond() {
    boolean possible = true;
    for (int slot = centre() ? 0 : stage.xSize; slot < stage.xSize; slot++) {
      double radius = d.size()[slot] + d.slack()[slot];
      if (2 * radius < CLOSE * (g.ux[slot] - g.lx[slot])
          && stage.paired(slot)
          && bounds.yUnstable(slot)
          && columns.has(slot)) {
        bounds.startMeasuring(slot);
        g.ld[slot] = Math.max(g.ld[slot], d.centre()[slot] - radius);
        g.ud[slot] = Math.min(g.ud[slot], d.centre()[slot] + radius);
        possible &= g.tighten(slot);
      }
    }
    return possible;
  }

  /**
   * In a halved box, fills the range of one of the layers, so that its weights are read only once,
   * and returns whether it did. That is a little wider than intervals would make it.
   */
  public boolean enclose(int tensor) {
    if (source == null || !source.bounds.wary || !centre() || !modest) {
      return false;
    }
    if (tensor == stage.xInput) {
      first.enclose(first.radii);
    } else {
      second.enclose(yReaches);
    }
    return true;
  }

  /** Prepares rows that start at this stage's inputs, and returns whether float32 can hold them. */
  synchronized boolean centre() {
    if (!centred) {
      centred = true;
      fits = source == null || source.pack();
      if (source == null) {
        readBase();
      } else if (fits) {
        sumOrigins(source.stage, source.g.beta);
      }
      double squares = Double.MIN_NORMAL;
      for (int k = 0; k < read.count; k++) {
        squares += read.xRadius[k] * read.xRadius[k];
      }
      length = (1 + gamma) * Math.sqrt(squares);
      fits &= length < Allowance.LARGEST;
      System.arraycopy(first.centres, 0, x.centre(), 0, stage.xSize);
      System.arraycopy(first.radii, 0, x.size(), 0, stage.xSize);
      System.arraycopy(first.slacks, 0, x.slack(), 0, stage.xSize);
      columns.update();
      findDifferences();
    }
    return fits;
  }

  /** The difference's terms on x are limited by the Cauchy-Schwarz inequality. */
  private void findDifferences() {
    for (int slot = 0; stage.isTwin() && slot < stage.slots; slot++) {
      int neuron = stage.yNeuron[slot];
      double beta = g.beta[slot];
      double centre = -beta * x.centre()[slot];
      double size = columns.lengths[slot] * length;
      double slack = beta * x.slack()[slot] + Rounding.TINY;
      if (neuron != NONE) {
        centre += second.centres[neuron];
        size += source == null ? 0 : second.radii[neuron];
        yReaches[neuron] = (1 + gamma) * (beta * x.size()[slot] + size + slack);
        slack += second.slacks[neuron];
      }
      d.centre()[slot] = centre;
      d.size()[slot] = size;
      d.slack()[slot] = slack;
    }
  }

  private void readBase() {
    first.readBase(baseRange, operands);
    second.readBase(baseRange, operands);
    int count = 0;
    for (int neuron = 0; neuron < radii.length; neuron++) {
      double lower = baseRange.lower[neuron];
      double upper = baseRange.upper[neuron];
      read.index[count] = neuron;
      read.xOrigin[count] = 0.5 * (lower + upper);
      read.xRadius[count] = 0.5 * (upper - lower) + gamma * (Math.abs(lower) + Math.abs(upper));
      radii[count] = (float) (read.xRadius[count] + Allowance.UNDERFLOW);
      count += lower == upper ? 0 : 1;
    }
    read.count = count;
  }

  private void sumOrigins(Stage before, double[] betas) {
    int count = 0;
    for (int k = 0; k < read.count; k++) {
      int slot = read.index[k];
      first.live[count] = slot;
      first.starts[count] = slot * stage.xSize;
      operands.centre[count] = read.xOrigin[k];
      operands.radius[count] = read.xRadius[k];
      operands.magnitude[count] = Math.abs(read.xOrigin[k]) + read.xRadius[k];
      count += slot < before.xSize ? 1 : 0;
    }
    first.count = count;
    double size = first.sum(operands);
    count = 0;
    for (int k = 0; stage.isTwin() && k < read.count; k++) {
      int neuron = before.isTwin() ? before.yNeuron[read.index[k]] : read.index[k];
      double beta = betas[read.index[k]];
      second.live[count] = neuron;
      second.starts[count] = neuron * stage.ySlot.length;
      operands.centre[count] = beta * read.xOrigin[k] + read.dOrigin[k];
      operands.radius[count] = read.dRadius[k];
      operands.magnitude[count] =
          beta * (Math.abs(read.xOrigin[k]) + read.xRadius[k])
              + (Math.abs(read.dOrigin[k]) + read.dRadius[k]);
      count += neuron == NONE ? 0 : 1;
    }
    if (stage.isTwin()) {
      second.count = count;
      size += second.sum(operands);
    }
    modest = size < Allowance.LARGEST;
  }

  /** Prepares rows that pass this stage, once it is linearized, and says the same. */
  synchronized boolean pack() {
    if (!packed && centre()) {
      packed = true;
      // A root chooses its betas after its rows.
      if (columns.update()) {
        findDifferences();
      }
      listLive();
      double product = Allowance.sum(2 * own.count);
      double size = 0;
      for (int k = 0; k < own.count; k++) {
        size += enter(k, product);
      }
      for (int k = 0; k < stepped; k++) {
        steps.write(own, k);
        size += (1 + g.beta[own.index[k]]) * own.xRadius[k] + own.dRadius[k];
      }
      fits = size < Allowance.LARGEST;
      columns.pack(own, read, source == null && read.count == read.index.length);
    }
    return fits;
  }

  /** Phases come at random, so this writes always and counts without a branch. */
  private void listLive() {
    int relaxed = 0;
    int passed = 0;
    for (int slot = 0; slot < stage.slots; slot++) {
      int neuron = stage.yNeuron[slot];
      byte x = slot < stage.xSize ? bounds.xShape[slot] : bounds.yShape[neuron];
      int both = 1 << x | 1 << (neuron == NONE ? x : bounds.yShape[neuron]);
      own.index[relaxed] = slot;
      passing[passed] = slot;
      int passes = (both ^ 1 << IDENTITY) - 1 >>> 31;
      int dead = (both ^ 1 << ZERO) - 1 >>> 31;
      passed += passes;
      relaxed += 1 - passes - dead;
    }
    System.arraycopy(passing, 0, own.index, relaxed, passed);
    stepped = relaxed;
    own.count = relaxed + passed;
  }

  /** Sets a variable to its activation's input, and returns the sum of its radii. */
  private double enter(int k, double product) {
    int slot = own.index[k];
    double xCentre = x.centre()[slot];
    double xError = product * x.size()[slot] + x.slack()[slot] + Allowance.UNDERFLOW;
    double xRadius = radius(g.lx[slot], xCentre, g.ux[slot], x.size()[slot] + x.slack()[slot]);
    own.xOrigin[k] = xCentre;
    own.xRadius[k] = xRadius;
    errors[k] = (float) xError;
    if (!stage.isTwin()) {
      return xRadius;
    }
    double dCentre = d.centre()[slot];
    double dError = product * d.size()[slot] + d.slack()[slot] + Allowance.UNDERFLOW;
    double dRadius = d.size()[slot] + d.slack()[slot];
    if (bounds.measured[slot]) {
      dRadius = radius(g.ld[slot], dCentre, g.ud[slot], dRadius);
    }
    own.dOrigin[k] = dCentre;
    own.dRadius[k] = dRadius;
    errors[own.count + k] = (float) dError;
    errors[2 * own.count + k] = (float) (g.beta[slot] * xError + dError);
    return (1 + g.beta[slot]) * xRadius + dRadius;
  }

  private double radius(double lower, double centre, double upper, double known) {
    return Math.min(
        known,
        0.5 * (upper - lower)
            + Math.abs(0.5 * (upper + lower) - centre)
            + gamma * Math.abs(centre));
  }
}
