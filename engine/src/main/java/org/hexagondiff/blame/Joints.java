package org.hexagondiff.blame;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.hexagondiff.diff.Counterparts;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;

/**
 * Finds the tensors of the second graph that stand for one of the first. A wrong joint spoils the
 * estimates and no proof, which is about whatever graph comes of it.
 */
final class Joints {
  static final int NONE = -1;

  /** Scales and shifts that differ by more than this share may be folded differently. */
  private static final double NEAR = 0.05;

  private final Side first;
  private final Side second;
  private final int[] joints;

  private Joints(Side first, Side second) {
    this.first = first;
    this.second = second;
    joints = new int[second.size()];
    Arrays.fill(joints, NONE);
  }

  /** For each tensor of the second graph, the first's or {@link #NONE}. */
  static int[] of(Side first, Side second, List<Counterparts> all) {
    Joints found = new Joints(first, second);
    found.joints[second.graph.output()] = first.graph.output();
    found.joints[0] = 0;
    // A quantiser's parts may be paired with anything like them, such as a ReLU that it absorbs.
    List<Counterparts> pairs =
        all.stream()
            .filter(
                pair -> !first.rounding.get(pair.first()) && !second.rounding.get(pair.second()))
            .toList();
    for (Counterparts pair : pairs) {
      first.partnered.set(pair.first());
      second.partnered.set(pair.second());
      found.joinResults(pair);
    }
    pairs.forEach(found::joinOperands);
    for (int t = second.size() - 1; t > 0; t--) {
      found.joinBeforeRounding(t);
      found.joinBeforeCopy(t);
    }
    for (int t = 1; t < second.size(); t++) {
      found.joinAfterRounding(t);
    }
    return found.joints;
  }

  private void join(int ours, int theirs) {
    boolean inside =
        (first.rounding.get(ours) && !first.rounds(ours))
            || (second.rounding.get(theirs) && !second.rounds(theirs));
    if (!inside
        && joints[theirs] == NONE
        && first.layer(ours).size() == second.layer(theirs).size()) {
      joints[theirs] = ours;
    }
  }

  private void joinResults(Counterparts pair) {
    int ours = pair.first();
    int theirs = pair.second();
    double[] gains = pair.gains(false);
    double[] others = pair.gains(true);
    if (gains == null || others == null) {
      if (pair.order() == null) {
        join(ours, theirs);
      }
      return;
    }
    boolean alike = first.shifts(ours) == second.shifts(theirs) && areNear(gains, others);
    join(alike ? ours : first.folded(ours), alike ? theirs : second.folded(theirs));
  }

  private void joinOperands(Counterparts pair) {
    int[] ours = first.inputs(pair.first());
    int[] theirs = second.inputs(pair.second());
    // Sums and factors come in any order, and a mean may have its scale on either side.
    boolean single = ours.length == 1 && theirs.length == 1;
    if (single
        && pair.order() == null
        && !pair.foldsInputs()
        && (first.mixes(pair.first()) || !(first.layer(pair.first()) instanceof Layer.Affine))) {
      join(ours[0], theirs[0]);
    }
  }

  private void joinBeforeRounding(int tensor) {
    int ours = joints[tensor];
    if (second.rounds(tensor) && ours != NONE) {
      ours = first.rounds(ours) ? first.unrounded(ours) : ours;
      boolean dropped = first.bends(ours) && !first.partnered.get(ours);
      join(dropped ? first.inputs(ours)[0] : ours, second.unrounded(tensor));
    }
  }

  /** {@code diff} folds what only moves, scales and adds, so it pairs none of that. */
  private void joinBeforeCopy(int theirs) {
    int ours = joints[theirs];
    if (ours != NONE && !second.rounding.get(theirs) && isNearCopy(ours, theirs)) {
      for (int k = 0; k < first.inputs(ours).length; k++) {
        join(first.inputs(ours)[k], second.inputs(theirs)[k]);
      }
    }
  }

  private boolean isNearCopy(int ours, int theirs) {
    if (first.layer(ours) instanceof Layer.Affine a
        && second.layer(theirs) instanceof Layer.Affine b) {
      return !first.mixes(ours)
          && Arrays.deepEquals(a.wiring(), b.wiring())
          && areNear(a.weights(), b.weights())
          && areNear(a.bias(), b.bias());
    }
    // Only a copy of the same node has its terms in the same order.
    return first.layer(ours) instanceof Layer.Sum
        && second.layer(theirs) instanceof Layer.Sum
        && second.name(theirs).startsWith(first.name(ours));
  }

  private static boolean areNear(double[] ours, double[] theirs) {
    double size = Arrays.stream(ours).map(Math::abs).max().orElse(0);
    return ours.length == theirs.length
        && IntStream.range(0, ours.length)
            .allMatch(k -> Math.abs(ours[k] - theirs[k]) <= NEAR * size);
  }

  private void joinAfterRounding(int tensor) {
    if (second.rounds(tensor) && joints[second.unrounded(tensor)] != NONE) {
      int ours = joints[second.unrounded(tensor)];
      List<Integer> readers = first.readers(ours);
      boolean absorbs = readers.size() == 1 && absorbs(first, readers.get(0), second, tensor);
      int own = absorbs ? readers.get(0) : ours;
      while (first.readers(own).size() == 1 && first.rounding.get(first.readers(own).get(0))) {
        own = first.readers(own).get(0);
      }
      join(own, tensor);
    }
  }

  /** Whether a quantiser that starts at zero stands in for a ReLU, as exporters arrange. */
  static boolean absorbs(Side first, int ours, Side second, int rounding) {
    int start = rounding;
    while (second.inputs(start)[0] != second.unrounded(rounding)) {
      start = second.inputs(start)[0];
    }
    return isRelu(first.layer(ours)) && !first.partnered.get(ours) && isRelu(second.layer(start));
  }

  static boolean isRelu(Layer layer) {
    return layer instanceof Layer.Nonlinear function
        && function.activation().equals(Rectifier.RELU);
  }
}
