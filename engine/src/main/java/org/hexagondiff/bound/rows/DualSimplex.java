package org.hexagondiff.bound.rows;

import java.util.Arrays;

/**
 * Maximises {@code c . u} over the cube {@code |u| <= 1} and a few half-spaces {@code g . u + h >=
 * 0}. It only proposes multipliers, so it may use tolerances: any that are not negative are sound.
 *
 * <p>Each half-space has a variable {@code (g . u + h) / |g|_1 - 1}, which lies between -1 and 1
 * like an input. So every basis is a valid start for any objective, and one step can send any
 * number of inputs to their other ends. A step costs the inputs times the half-spaces.
 */
final class DualSimplex {
  private static final double VIOLATED = 1e-12;
  private static final double PIVOT = 1e-11;

  /** How far along the ray the multipliers go when the half-spaces exclude each other. */
  private static final double RAY = 1e9;

  /**
   * Among equal slopes, such as zeros, steps go round in circles. So each is moved by this share.
   */
  private static final double NUDGE = 1e-13;

  /** A tableau is made anew after this many pivots, since each adds to its error. */
  private static final int STALE = 64;

  /** The vertex reached, and each half-space's multiplier there. */
  final double[] vertex;

  final double[] multipliers;

  /** The half-spaces, with the sum of each normal's magnitudes. */
  final double[][] normals;

  final double[] offsets;
  final double[] norms;
  int count;

  /** A basic variable is its constant plus its row times the other variables. */
  private final double[][] tableau;

  private final double[] constants;
  private final double[] values;

  /** The variable of each row and of each column: an input, or {@link #size} plus a half-space. */
  private final int[] basic;

  private final int[] columns;

  /** The objective's slopes, nudged. */
  private final double[] costs;

  /** Per column, the objective's slope, and the end at which its variable rests. */
  private final double[] prices;

  private final double[] ends;

  /** The columns that can mend a row, and how soon the price of each changes sign. */
  private final int[] candidates;

  private final double[] ratios;
  private int size;
  private int pivots;

  /** Roughly the multiplications so far. */
  long work;

  DualSimplex(int mostInputs, int mostHalfSpaces) {
    vertex = new double[mostInputs];
    columns = new int[mostInputs];
    costs = new double[mostInputs];
    prices = new double[mostInputs];
    ends = new double[mostInputs];
    candidates = new int[mostInputs];
    ratios = new double[mostInputs];
    multipliers = new double[mostHalfSpaces];
    normals = new double[mostHalfSpaces][];
    offsets = new double[mostHalfSpaces];
    norms = new double[mostHalfSpaces];
    tableau = new double[mostHalfSpaces][];
    constants = new double[mostHalfSpaces];
    values = new double[mostHalfSpaces];
    basic = new int[mostHalfSpaces];
  }

  /** Starts a cube of so many inputs, with no half-space. */
  void clear(int inputs) {
    size = inputs;
    count = 0;
  }

  boolean isFull() {
    return count == offsets.length;
  }

  /** Adds a half-space that leaves out some of the cube. */
  void add(double[] normal, double offset, double norm) {
    if (normals[count] == null) {
      normals[count] = new double[vertex.length];
      tableau[count] = new double[vertex.length];
    }
    System.arraycopy(normal, 0, normals[count], 0, size);
    offsets[count] = offset;
    norms[count++] = norm;
    pivots = STALE;
  }

  /**
   * Returns whether it reached the best vertex.
   *
   * @param norm the sum of the magnitudes of {@code c}
   * @param warm whether the objective is much like the last, whose basis is then the start
   * @param mostSteps each step lowers the bound that the multipliers give, so it may end after any
   */
  boolean solve(double[] c, double norm, boolean warm, int mostSteps) {
    if (pivots >= (warm ? STALE : 1)) {
      reset();
    }
    double scale = norm + Rounding.UNDERFLOW;
    double nudge = NUDGE * scale / size * 0x1p-31;
    for (int i = 0; i < size; i++) {
      costs[i] = c[i] + nudge * ((i + 1) * 0x9E3779B9);
    }
    price();
    Arrays.fill(multipliers, 0, count, 0);
    int row = mostViolated();
    for (int step = 0; row >= 0 && step < Math.min(mostSteps, 16 + 8 * count); step++) {
      int column = ratioTest(row);
      if (column < 0) {
        followRay(row, RAY * scale);
        break;
      }
      pivot(row, column);
      row = mostViolated();
    }
    read();
    return row < 0;
  }

  private void reset() {
    for (int k = 0; k < count; k++) {
      double[] row = tableau[k];
      double[] normal = normals[k];
      double factor = 1 / norms[k];
      for (int j = 0; j < size; j++) {
        row[j] = factor * normal[j];
      }
      constants[k] = factor * offsets[k] - 1;
      basic[k] = size + k;
    }
    for (int j = 0; j < size; j++) {
      columns[j] = j;
    }
    pivots = 0;
  }

  /** Writes the objective in the columns' variables, and puts each at the end that it favours. */
  private void price() {
    for (int j = 0; j < size; j++) {
      prices[j] = columns[j] < size ? costs[columns[j]] : 0;
    }
    for (int k = 0; k < count; k++) {
      if (basic[k] < size) {
        addScaled(prices, costs[basic[k]], tableau[k], size);
      }
    }
    for (int j = 0; j < size; j++) {
      ends[j] = Math.copySign(1, prices[j]);
    }
    for (int k = 0; k < count; k++) {
      values[k] = constants[k] + dot(tableau[k], ends);
    }
    work += (4L + count) * size;
  }

  private int mostViolated() {
    int row = -1;
    double most = 1 + VIOLATED;
    for (int k = 0; k < count; k++) {
      if (Math.abs(values[k]) > most) {
        most = Math.abs(values[k]);
        row = k;
      }
    }
    return row;
  }

  /**
   * Sends the cheapest variables to their other ends while that leaves a row's variable out of its
   * range, and returns the column of the next, or -1 if all of them do not suffice.
   */
  private int ratioTest(int row) {
    double[] entries = tableau[row];
    double sign = Math.signum(values[row]);
    int to = 0;
    for (int j = 0; j < size; j++) {
      ratios[j] = Math.abs(prices[j] / entries[j]);
    }
    // Signs and ratios come at random, so these loops write always and count without a branch.
    for (int j = 0; j < size; j++) {
      candidates[to] = j;
      to += (int) (Double.doubleToRawLongBits(PIVOT - sign * ends[j] * entries[j]) >>> 63);
    }
    // A weighted median by selection: the candidates before `from` are the cheapest.
    int found = to;
    int from = 0;
    double missing = Math.abs(values[row]) - 1;
    while (from < to) {
      int middle = partition(from, to);
      double gain = 0;
      for (int k = from; k < middle; k++) {
        gain += 2 * Math.abs(entries[candidates[k]]);
      }
      if (gain >= missing) {
        to = middle;
        continue;
      }
      missing -= gain + 2 * Math.abs(entries[candidates[middle]]);
      if (missing <= 0) {
        from = middle;
        break;
      }
      from = middle + 1;
    }
    if (from == found) {
      return -1;
    }
    for (int k = 0; k < from; k++) {
      move(candidates[k], -2 * ends[candidates[k]]);
      ends[candidates[k]] *= -1;
    }
    return candidates[from];
  }

  /** Puts one candidate behind those that are cheaper, and returns its place. Ties go both ways. */
  private int partition(int from, int to) {
    swap((from + to) >>> 1, to - 1);
    long limit = Double.doubleToRawLongBits(ratios[candidates[to - 1]]);
    int middle = from;
    for (int k = from; k < to - 1; k++) {
      long ratio = Double.doubleToRawLongBits(ratios[candidates[k]]);
      swap(k, middle);
      middle += (int) ((ratio - limit - (k & 1)) >>> 63);
    }
    swap(middle, to - 1);
    return middle;
  }

  private void swap(int a, int b) {
    int kept = candidates[a];
    candidates[a] = candidates[b];
    candidates[b] = kept;
  }

  private void move(int column, double change) {
    for (int k = 0; k < count; k++) {
      values[k] += change * tableau[k][column];
    }
  }

  /** Brings a row's variable to its nearer end by a column's, and exchanges the two. */
  private void pivot(int row, int column) {
    double[] entries = tableau[row];
    double inverse = 1 / entries[column];
    double end = Math.signum(values[row]);
    double change = (end - values[row]) * inverse;
    move(column, change);
    values[row] = ends[column] + change;
    ends[column] = end;
    entries[column] = -1;
    for (int j = 0; j < size; j++) {
      entries[j] *= -inverse;
    }
    constants[row] *= -inverse;
    for (int k = 0; k < count; k++) {
      if (k != row) {
        constants[k] += tableau[k][column] * constants[row];
        substitute(tableau[k], column, entries);
      }
    }
    substitute(prices, column, entries);
    int leaving = basic[row];
    basic[row] = columns[column];
    columns[column] = leaving;
    pivots++;
    work += (16L + count) * size;
  }

  private void substitute(double[] form, int column, double[] entries) {
    double factor = form[column];
    form[column] = 0;
    addScaled(form, factor, entries, size);
  }

  private void followRay(int row, double length) {
    addScaled(prices, -Math.copySign(length, values[row]), tableau[row], size);
    if (basic[row] >= size && values[row] < 0) {
      multipliers[basic[row] - size] = length / norms[basic[row] - size];
    }
  }

  private void read() {
    for (int j = 0; j < size; j++) {
      if (columns[j] < size) {
        vertex[columns[j]] = ends[j];
      } else if (prices[j] < 0) {
        multipliers[columns[j] - size] = -prices[j] / norms[columns[j] - size];
      }
    }
    for (int k = 0; k < count; k++) {
      if (basic[k] < size) {
        vertex[basic[k]] = values[k];
      }
    }
  }

  static void addScaled(double[] sum, double factor, double[] terms, int size) {
    for (int j = 0; j < size; j++) {
      sum[j] += factor * terms[j];
    }
  }

  /** Four sums, so that no addition waits for the one before it. */
  private double dot(double[] a, double[] b) {
    double first = 0;
    double second = 0;
    double third = 0;
    double fourth = 0;
    int j = 0;
    for (; j + 3 < size; j += 4) {
      first += a[j] * b[j];
      second += a[j + 1] * b[j + 1];
      third += a[j + 2] * b[j + 2];
      fourth += a[j + 3] * b[j + 3];
    }
    for (; j < size; j++) {
      first += a[j] * b[j];
    }
    return first + second + third + fourth;
  }
}
