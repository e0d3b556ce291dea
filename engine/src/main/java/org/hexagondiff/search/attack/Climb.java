package org.hexagondiff.search.attack;

import java.util.Arrays;

/**
 * One run of projected gradient ascent on one aim, an evaluation at a time. Each input moves by its
 * own stride in the direction of its slope. A stride halves when that direction turns, so the climb
 * jumps to a corner where the function is linear and closes in on a ridge where it is not.
 */
final class Climb {
  private static final int LONGEST = 200;
  private static final double GROWTH = 1.2;
  private static final double WORTHWHILE_GAIN = 1e-4;
  private static final int BALANCING_ROUNDS = 24;

  private final Domain domain;
  private final double[] point;
  private final double[] strides;
  private final double[] headings;
  private final double[] slopes;
  private final double[] otherSlopes;
  private int aim;
  private int patience;
  private double softness;
  private int steps;
  private int stalls;
  private double best;
  private boolean running;

  Climb(Domain domain) {
    this.domain = domain;
    point = new double[domain.size()];
    strides = new double[point.length];
    headings = new double[point.length];
    slopes = new double[point.length];
    otherSlopes = new double[point.length];
  }

  /**
   * Prepares a climb.
   *
   * @param reach the first strides, as a share of each input's width
   * @param softness how far away the first gradients feel a kink
   * @param patience how many steps in a row may fail to gain
   */
  void start(double[] from, int aim, double reach, double softness, int patience) {
    this.aim = aim;
    this.softness = softness;
    this.patience = patience;
    for (int i = 0; i < point.length; i++) {
      point[i] = from[i];
      strides[i] = reach * domain.width(i);
    }
    Arrays.fill(headings, 0);
    steps = 0;
    stalls = 0;
    best = Double.NEGATIVE_INFINITY;
    running = true;
  }

  void abandon() {
    running = false;
  }

  boolean isRunning() {
    return running;
  }

  /** The point to visit next. */
  double[] point() {
    return point;
  }

  /** Moves on from {@link #point}, which the landscape has just visited. */
  void advance(Landscape landscape) {
    double value = landscape.value(aim);
    boolean gained = value - WORTHWHILE_GAIN * Math.abs(value) > best;
    best = gained ? value : best;
    stalls = gained ? 0 : stalls + 1;
    running = stalls <= patience && ++steps < LONGEST && Double.isFinite(value);
    if (!running) {
      return;
    }
    if (!gained) {
      softness *= 0.7;
    }
    double lowest = landscape.select(aim, 0);
    landscape.gradient(softness, slopes);
    double next = landscape.select(aim, 1);
    if (next == Double.POSITIVE_INFINITY || (next > 0 && lowest + rise() < 0)) {
      running = ascend();
    } else {
      landscape.gradient(softness, otherSlopes);
      running = balance(next - lowest, gained ? 1 : 0.5);
    }
  }

  /** What a full step would gain if the function were linear. */
  private double rise() {
    double rise = 0;
    for (int i = 0; i < point.length; i++) {
      rise += slopes[i] * move(i, slopes[i]);
    }
    return rise;
  }

  /** A stride in the direction of a slope, as far as the box allows. */
  private double move(int i, double slope) {
    if (slope > 0) {
      return Math.min(strides[i], domain.upper[i] - point[i]);
    }
    return slope < 0 ? Math.max(-strides[i], domain.lower[i] - point[i]) : 0;
  }

  private boolean ascend() {
    boolean moved = false;
    for (int i = 0; i < point.length; i++) {
      double heading = Math.signum(slopes[i]);
      double turn = heading * headings[i];
      if (turn != 0) {
        strides[i] = Math.min(domain.width(i), strides[i] * (turn < 0 ? 0.5 : GROWTH));
      }
      headings[i] = heading;
      moved |= shift(i, move(i, heading));
    }
    return moved;
  }

  /**
   * Takes the step that maximises the lesser of two linearised conditions. That step follows some
   * mix of their slopes, and the mix is found by bisection.
   */
  private boolean balance(double gap, double shrink) {
    for (int i = 0; i < point.length; i++) {
      strides[i] *= shrink;
    }
    double low = 0;
    double high = 1;
    double lowGap = gapAfter(gap, low);
    double highGap = gapAfter(gap, high);
    for (int round = 0; round < BALANCING_ROUNDS && lowGap < 0 && highGap > 0; round++) {
      double middle = 0.5 * (low + high);
      double middleGap = gapAfter(gap, middle);
      if (middleGap < 0) {
        low = middle;
        lowGap = middleGap;
      } else {
        high = middle;
        highGap = middleGap;
      }
    }
    double share = lowGap >= 0 ? 0 : highGap <= 0 ? 1 : lowGap / (lowGap - highGap);
    boolean moved = false;
    for (int i = 0; i < point.length; i++) {
      moved |= shift(i, (1 - share) * mixedMove(i, low) + share * mixedMove(i, high));
    }
    return moved;
  }

  /** How far the other condition would be above the lowest after a step along a mix. */
  private double gapAfter(double gap, double mix) {
    double after = gap;
    for (int i = 0; i < point.length; i++) {
      after += (otherSlopes[i] - slopes[i]) * mixedMove(i, mix);
    }
    return after;
  }

  private double mixedMove(int i, double mix) {
    return move(i, (1 - mix) * slopes[i] + mix * otherSlopes[i]);
  }

  private boolean shift(int i, double move) {
    double before = point[i];
    point[i] = domain.snap(i, before + move);
    return point[i] != before;
  }
}
