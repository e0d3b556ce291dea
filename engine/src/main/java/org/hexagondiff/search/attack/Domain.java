package org.hexagondiff.search.attack;

import java.util.SplittableRandom;
import org.hexagondiff.eval.Enclosure;
import org.hexagondiff.query.Box;

/** The points of a box that a counterexample may use: float32 wherever an interval holds one. */
public final class Domain {
  final double[] lower;
  final double[] upper;
  private final boolean[] single;

  /** How far a coordinate may be from its interval: zero unless that holds no double at all. */
  private final double[] slack;

  private final int[] free;
  private int freeInputs;

  public Domain(int size) {
    lower = new double[size];
    upper = new double[size];
    single = new boolean[size];
    slack = new double[size];
    free = new int[size];
  }

  public void reset(Box box) {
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

  public int size() {
    return lower.length;
  }

  public int freeInputs() {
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

  public void centre(double[] point) {
    for (int i = 0; i < point.length; i++) {
      point[i] = snap(i, 0.5 * lower[i] + 0.5 * upper[i]);
    }
  }

  public boolean holds(double[] point) {
    boolean inside = true;
    for (int i = 0; i < point.length; i++) {
      inside &= point[i] == snap(i, point[i]);
    }
    return inside;
  }

  /** Draws a point whose values need all of float32's digits, so that their products round. */
  public void drawWithAllDigits(SplittableRandom random, double[] point) {
    for (int i = 0; i < point.length; i++) {
      double share = random.nextDouble();
      float value = (float) ((1 - share) * lower[i] + share * upper[i]);
      point[i] = snap(i, Float.intBitsToFloat(Float.floatToRawIntBits(value) | 1));
    }
  }

  /** An enclosure of some real point of the box, which is {@code point} itself if it can be. */
  Enclosure around(double[] point) {
    return new Enclosure(point.clone(), slack.clone());
  }
}
