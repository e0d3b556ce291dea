package org.hexagondiff.bound.packed;

import static java.lang.Math.abs;
import static org.hexagondiff.kernel.packed.Packs.STRIP;

import java.util.Arrays;
import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.bound.stage.Split.Axis;
import org.hexagondiff.kernel.Kernels;
import org.hexagondiff.kernel.packed.Packs;

/**
 * Takes a block of rows down a chain of {@link Link}s, on one thread. A row has coefficients on x
 * and on the difference, which do not cancel as those on x and y would. Its error is added up on
 * the way, and a block in which that matters is refused, to be swept in doubles.
 */
public final class PackedRows {
  /** The share of a row's reach that rounding may take. */
  private static final double TOLERANCE = 0x1p-8;

  /** The first strips sum what the relaxations add, the errors, and the reach over the base. */
  private static final int GAPS = 0;

  private static final int ERRORS = STRIP;
  private static final int SPREAD = 2 * STRIP;
  private static final int FIRST = 3 * STRIP;

  /** So many columns are copied into their lanes together. */
  private static final int GROUP = 4;

  private static final float[] ZEROS = new float[64 * STRIP];

  private final double gamma;

  /** The columns with which rows start, and their signs. */
  private final int[] picks = new int[STRIP];

  private final float[] signs = new float[STRIP];

  /** Each row at the origins, and the error that it starts with: 0 only if it has no terms. */
  private final double[] centres = new double[STRIP];

  private final double[] errors = new double[STRIP];
  private final double[] sums = new double[FIRST];
  private final double[] bounds = new double[STRIP];
  private final double[] firstBounds = new double[STRIP];

  /** The value of each swept row at the base's origins, with its error. */
  private final double[] constants = new double[STRIP];

  /** After the sums come two halves, which take turns to hold a layer's strips, and the turns. */
  private final float[] strips;

  private final int half;
  private final int corners;
  private final int turns;

  /** The strips with which the rows started, if they may be swept again with turned lines. */
  private final float[] starts;

  private boolean repeatable;
  private int at;
  private int rows;
  private Variables base = new Variables(0);
  private float[] radii = {};
  private long work;

  public PackedRows(Iterable<Link> links, double gamma) {
    this.gamma = gamma;
    int most = 0;
    int slots = 0;
    for (Link link : links) {
      most = Math.max(most, Math.max(2 * link.own.index.length, link.read.index.length));
      slots = Math.max(slots, link.own.index.length);
    }
    half = (most + Packs.SPARE) * STRIP;
    corners = FIRST + 2 * half;
    turns = corners + Trends.MOST_INPUTS * STRIP;
    strips = new float[turns + (slots + Packs.SPARE) * STRIP];
    starts = new float[slots * STRIP];
  }

  /** Roughly the multiplications so far, of which two count as one in doubles. */
  public long work() {
    return work / 2;
  }

  /**
   * Sweeps rows for some sides of a stage's hexagons, and returns whether that went well.
   *
   * @param sides each twice a slot, plus one for an upper side
   */
  public boolean sweep(Link link, Axis axis, int[] sides, int from, int count) {
    if (!link.centre()) {
      return false;
    }
    boolean both = axis == Axis.DIFFERENCE && link.readsTwins();
    int length = link.read.count;
    start(count, both ? 2 * length : length);
    int kind = axis == Axis.X ? Columns.FIRST : axis == Axis.Y ? Columns.SECOND : Columns.CROSS;
    int unpaired = count & 1;
    for (int row = 1; row < count; row += 2) {
      unpaired |= sides[from + row - 1] ^ sides[from + row] ^ 1;
    }
    int lanes = unpaired == 0 ? 2 : 1;
    int picked = 0;
    for (int row = 0; row < count; row += lanes) {
      int slot = sides[from + row] >> 1;
      if (!link.columns.has(slot)) {
        return false;
      }
      int sign = 2 * (sides[from + row] & 1) - 1;
      picks[picked] = link.columns.start(slot, kind);
      signs[picked++] = sign;
      centre(link, axis, slot, sign, row, row + lanes - 1);
    }
    for (; picked % GROUP != 0; picked++) {
      picks[picked] = picks[0];
      signs[picked] = 0;
    }
    int second = link.columns.start(0, Columns.SECOND) - link.columns.start(0, Columns.CROSS);
    for (int k = 0; k < picked; k += GROUP) {
      copy(link, k, 0, lanes, at + k * lanes);
      if (both) {
        copy(link, k, second, lanes, at + length * STRIP + k * lanes);
      }
    }
    repeatable = axis == Axis.X && lanes == 2 && link.bounds.isWary();
    if (repeatable && link.source != null) {
      System.arraycopy(strips, at, starts, 0, length * STRIP);
    }
    descend(link, axis, false);
    return finish();
  }

  /**
   * In a halved box of few inputs, sweeps the last rows on x again, with the lower lines that suit
   * the corner at which each peaked. Each keeps its better bound, and cannot be handed over.
   */
  public void turnLines(Link link, int[] sides, int from) {
    if (!repeatable || base.count > Trends.MOST_INPUTS) {
      return;
    }
    if (link.source != null) {
      for (int k = 0; k < base.count * STRIP; k += STRIP) {
        for (int row = 0; row < STRIP; row++) {
          strips[corners + k + row] = Math.copySign(1f, strips[at + k + row]);
        }
      }
      System.arraycopy(bounds, 0, firstBounds, 0, rows);
      start(rows, 0);
      System.arraycopy(starts, 0, strips, at, link.read.count * STRIP);
      descend(link, Axis.X, true);
      finish();
      for (int row = 0; row < rows; row++) {
        bounds[row] = Math.min(bounds[row], firstBounds[row]);
      }
    }
    for (int row = 0; row < rows; row += 2) {
      link.steps.trends.note(sides[from + row] >> 1, strips, at + row, radii, base.count);
    }
  }

  private void start(int count, int length) {
    rows = count;
    at = FIRST;
    // Idle lanes are cleared too, since what is left in them could become slow subnormal numbers.
    int end = FIRST + (count < STRIP ? length * STRIP : 0);
    for (int done = 0; done < end; done += ZEROS.length) {
      System.arraycopy(ZEROS, 0, strips, done, Math.min(ZEROS.length, end - done));
    }
  }

  /** Puts a group of picked columns into a lane each, or into two with opposite signs. */
  private void copy(Link link, int first, int offset, int lanes, int to) {
    float[] weights = link.columns.whole;
    int[] index = link.read.index;
    int count = link.read.count;
    int columnA = picks[first] + offset;
    int columnB = picks[first + 1] + offset;
    int columnC = picks[first + 2] + offset;
    int columnD = picks[first + 3] + offset;
    float signA = signs[first];
    float signB = signs[first + 1];
    float signC = signs[first + 2];
    float signD = signs[first + 3];
    for (int k = 0; k < count; k++) {
      float a = signA * weights[columnA + index[k]];
      float b = signB * weights[columnB + index[k]];
      float c = signC * weights[columnC + index[k]];
      float d = signD * weights[columnD + index[k]];
      int lane = to + k * STRIP;
      if (lanes == 1) {
        strips[lane + 3] = d;
        strips[lane] = a;
        strips[lane + 1] = b;
        strips[lane + 2] = c;
      } else {
        strips[lane + 7] = -d;
        strips[lane] = a;
        strips[lane + 1] = -a;
        strips[lane + 2] = b;
        strips[lane + 3] = -b;
        strips[lane + 4] = c;
        strips[lane + 5] = -c;
        strips[lane + 6] = d;
      }
    }
  }

  /** Starts a row, and its opposite unless that is the same row. */
  private void centre(Link link, Axis axis, int slot, double sign, int row, int opposite) {
    Terms terms = axis == Axis.X ? link.x : link.d;
    double centre = terms.centre()[slot];
    double error = terms.slack()[slot] + Allowance.UNIT * terms.size()[slot];
    if (axis == Axis.Y) {
      double beta = link.bounds.gbounds.beta[slot];
      centre += beta * link.x.centre()[slot];
      error += beta * (link.x.slack()[slot] + Allowance.UNIT * link.x.size()[slot]);
    }
    centres[opposite] = -sign * centre;
    errors[opposite] = error;
    centres[row] = sign * centre;
    errors[row] = error;
  }

  /**
   * Sweeps rows that have strips on a link's outputs and on nothing before them, and returns
   * whether that went well. The strips and the constants stay as they are.
   */
  public boolean sweep(Link link, Strips given, double[] givenConstants) {
    if (!link.pack()) {
      return false;
    }
    Variables own = link.own;
    int yTensor = link.bounds.yTensor;
    Axis axis = yTensor < 0 || given.counts[yTensor] == 0 ? Axis.X : Axis.DIFFERENCE;
    start(given.rows, 2 * own.count);
    for (int row = 0; row < rows; row++) {
      centres[row] = givenConstants[row] + gamma * abs(givenConstants[row]);
      errors[row] = 0;
    }
    for (int k = 0; k < own.count; k++) {
      convert(link, k, given);
    }
    pass(link, axis, false);
    descend(link, axis, false);
    return finish();
  }

  private void convert(Link link, int k, Strips given) {
    Variables own = link.own;
    int slot = own.index[k];
    int x = link.bounds.xStrip(given, slot);
    int y = link.bounds.yStrip(given, slot);
    double beta = link.bounds.gbounds.beta[slot];
    double xSize = gamma * (abs(own.xOrigin[k]) + own.xRadius[k]) + Allowance.UNDERFLOW;
    double dError = gamma * abs(own.dOrigin[k]) + Allowance.UNIT * own.dRadius[k];
    for (int row = 0; row < rows; row++) {
      double a = x == Strips.ABSENT ? 0 : given.data[x + row];
      double b = y == Strips.ABSENT ? 0 : given.data[y + row];
      double s = a + beta * b;
      strips[at + k * STRIP + row] = (float) s;
      strips[at + (own.count + k) * STRIP + row] = (float) b;
      centres[row] += s * own.xOrigin[k] + b * own.dOrigin[k];
      errors[row] +=
          (abs(a) + beta * abs(b)) * xSize
              + Allowance.UNIT * abs(s) * own.xRadius[k]
              + abs(b) * dError;
    }
  }

  /** Takes strips on what a link reads to the base. */
  private void descend(Link top, Axis first, boolean turning) {
    Link link = top;
    Axis axis = first;
    while (link.source != null) {
      axis = link.readsTwins() ? axis : Axis.X;
      link = link.source;
      pass(link, axis, turning && link.steps.trends.exist());
    }
    base = link.read;
    radii = link.radii;
  }

  /** Bounds the rows over the base, and returns whether their errors are small. */
  private boolean finish() {
    Kernels.packs().addSizes(strips, at, base.count, radii, 0, SPREAD, rows);
    double spreadError = Allowance.sum(base.count);
    // A conversion waits for what its register held before, so these have a loop of their own.
    for (int row = 0; row < rows; row++) {
      sums[GAPS + row] = strips[GAPS + row];
      sums[ERRORS + row] = strips[ERRORS + row];
      sums[SPREAD + row] = strips[SPREAD + row];
    }
    boolean small = true;
    for (int row = 0; row < rows; row++) {
      double spread = sums[SPREAD + row];
      double gaps = sums[GAPS + row];
      double error =
          (1 + 0x1p-6) * (errors[row] + sums[ERRORS + row])
              + gamma * (abs(centres[row]) + abs(gaps))
              + (errors[row] == 0 ? 0 : Allowance.UNDERFLOW);
      constants[row] = centres[row] + (gaps + error);
      double bound = constants[row] + (1 + spreadError) * spread;
      double reach = spread + abs(gaps) + abs(bound);
      bounds[row] = reach < Double.POSITIVE_INFINITY ? bound : Double.POSITIVE_INFINITY;
      small &= error <= TOLERANCE * reach && reach < Double.POSITIVE_INFINITY;
    }
    return small;
  }

  /** Takes the strips from a link's outputs to what it reads. */
  private void pass(Link link, Axis axis, boolean turning) {
    Packs kernel = Kernels.packs();
    Columns columns = link.columns;
    float[] table = link.steps.table;
    int count = link.own.count;
    int outers = link.read.count;
    int to = at == FIRST ? FIRST + half : FIRST;
    int first = axis == Axis.Y ? 2 * count : 0;
    int inners = axis == Axis.DIFFERENCE ? 2 * count : count;
    int onD = at + count * STRIP;
    if (axis == Axis.DIFFERENCE) {
      kernel.hexagons(strips, at, onD, link.stepped, table, GAPS, rows);
    } else if (turning) {
      Trends trends = link.steps.trends;
      kernel.multiply(
          trends.weights,
          trends.columns,
          0,
          base.count,
          link.stepped,
          strips,
          corners,
          turns,
          rows);
      kernel.turningLines(strips, at, turns, link.stepped, table, GAPS, rows);
    } else {
      int lines = axis == Axis.X ? Packs.X_LINES : Packs.Y_LINES;
      kernel.lines(strips, at, link.stepped, table, lines, GAPS, rows);
    }
    kernel.addSizes(strips, at, inners, link.errors, first, ERRORS, rows);
    kernel.multiply(columns.packed, columns.starts, first, inners, outers, strips, at, to, rows);
    work += (long) inners * (outers + 8) * rows;
    if (axis == Axis.DIFFERENCE && link.readsTwins()) {
      int next = to + outers * STRIP;
      kernel.multiply(
          columns.packed, columns.starts, inners, count, outers, strips, onD, next, rows);
      work += (long) count * outers * rows;
    }
    at = to;
  }

  /** A swept row's upper bound over the base's ranges. */
  public double bound(int row) {
    return bounds[row];
  }

  /**
   * Adds to each neuron of the base the sizes of the swept rows' slopes, with a weight for each.
   */
  public void addSlopes(double[] weights, double[] sums) {
    for (int k = 0; k < base.count; k++) {
      double sum = 0;
      for (int row = 0; row < rows; row++) {
        sum += weights[row] * abs(strips[at + k * STRIP + row]);
      }
      sums[base.index[k]] += sum;
    }
  }

  /** Gives the swept rows to the base's tensor in doubles, and replaces their constants. */
  public void handOver(Strips taker, int tensor, double[] taken) {
    int first = taker.allocate(base.count);
    double[] data = taker.data;
    Arrays.fill(data, first, first + base.count * taker.lanes, 0);
    System.arraycopy(constants, 0, taken, 0, rows);
    for (int k = 0; k < base.count; k++) {
      double origin = base.xOrigin[k];
      double error = gamma * abs(origin);
      for (int row = 0; row < rows; row++) {
        double slope = strips[at + k * STRIP + row];
        data[first + k * taker.lanes + row] = slope;
        taken[row] += abs(slope) * error - slope * origin;
      }
    }
    taker.giveAll(tensor, base.index, base.count, first);
  }
}
