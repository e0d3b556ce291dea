package org.hexagondiff.bound;

import java.util.Arrays;
import org.hexagondiff.bound.op.Rows;
import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.graph.Limits;

/** For each input, the share of every unstable neuron's width that is due to it, summed. */
public final class InputShares {
  final double[] shares;
  private final double[] slopes;
  private final Range box;

  InputShares(Range box) {
    this.box = box;
    shares = new double[box.lower.length];
    slopes = new double[shares.length];
  }

  /** Whether the box's widths are mostly those of a few inputs. */
  public boolean areFew() {
    return areAtMost(Limits.FEW_TO_RANK);
  }

  boolean areVeryFew() {
    return areAtMost(Limits.FEW_AND_WIDE);
  }

  private boolean areAtMost(int inputs) {
    double widest = 0;
    double total = 0;
    for (int i = 0; i < shares.length; i++) {
      double width = box.upper[i] - box.lower[i];
      widest = width > widest ? width : widest;
      total += width;
    }
    return total <= inputs * widest;
  }

  void clear() {
    Arrays.fill(shares, 0);
  }

  /** Counts the rows of a swept block, each with its weight. */
  void add(Rows rows, double[] weights) {
    Arrays.fill(slopes, 0);
    rows.addSlopes(weights, slopes);
    for (int input = 0; input < shares.length; input++) {
      shares[input] += slopes[input] * (box.upper[input] - box.lower[input]);
    }
  }

  /** The input with the largest share, or -1 if none has any. */
  public int largest() {
    int largest = -1;
    for (int input = 0; input < shares.length; input++) {
      if (shares[input] > (largest < 0 ? 0 : shares[largest])) {
        largest = input;
      }
    }
    return largest;
  }

  /** Every input's part of all shares, in a new array. */
  public double[] toArray() {
    double[] parts = new double[shares.length];
    double total = total();
    for (int input = 0; input < parts.length; input++) {
      parts[input] = shares[input] / total;
    }
    return parts;
  }

  /** One input's part of all shares. */
  public double share(int input) {
    return shares[input] / total();
  }

  private double total() {
    double total = 0;
    for (double share : shares) {
      total += share;
    }
    return total;
  }
}
