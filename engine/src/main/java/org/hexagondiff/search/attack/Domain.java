package org.hexagondiff.search.attack;

import org.hexagondiff.eval.Enclosure;
import org.hexagondiff.query.Box;

/** The points of a box that a counterexample may use: float32 wherever an interval holds one. */
final class Domain {
  final double[] lower;
  final double[] upper;
  private final boolean[] single;

  /** How far a coordinate may be from its interval: zero unless that holds no double at all. */
  private final double[] slack;

  private final int[] free;
  private int freeInputs;

  Domain(int size) {
    lower = new double[size];
    upper = new double[size];
    single = new boolean[size];
    slack = new double[size];
    free = new int[size];
  }

  void reset(Box box) {
    freeInputs = 0;
    for (int i = 0; i < lower.length; i++) {
      double from = box.innerLower()[i];
      double to = box.innerUpper()[i];
      float above = (float) from < from ? Math.nextUp((float) from) : (float) from;
      float below = (float) to > to ? Math.nextDown((float) to) : (float) to;
      single[i] = above <= below;
      lower[i] = single[i] ? above : from;
      upper[i] = single[i] ? below : Math.max(from, to);
      slack[i] = from <= to ? 0 : Math.nextUp(box.upper()[i] - box.lower()[i]);
      if (lower[i] < upper[i]) {
        free[freeInputs++] = i;
      }
    }
  }

  int size() {
    return lower.length;
  }

  int freeInputs() {
    return freeInputs;
  }

  /** The free input of this rank. */
  int freeInput(int rank) {
    return free[rank];
  }

  double width(int i) {
    return upper[i] - lower[i];
  }

  /** The usable value of input {@code i} that is nearest to {@code value}. */
  double snap(int i, double value) {
    double inside = value > lower[i] ? Math.min(value, upper[i]) : lower[i];
    return single[i] ? (float) inside : inside;
  }

  void centre(double[] point) {
    for (int i = 0; i < point.length; i++) {
      point[i] = snap(i, 0.5 * lower[i] + 0.5 * upper[i]);
    }
  }

  /** An enclosure of some real point of the box, which is {@code point} itself if it can be. */
  Enclosure around(double[] point) {
    return new Enclosure(point.clone(), slack.clone());
  }
}
