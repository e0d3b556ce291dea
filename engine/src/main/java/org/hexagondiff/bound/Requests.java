package org.hexagondiff.bound;

import java.util.Arrays;
import org.hexagondiff.bound.packed.Link;
import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.stage.Split.Axis;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.bound.stage.StageBounds;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.jspecify.annotations.Nullable;

/** The sides of some ranges that want a row each. The ranges are all of one kind, in two arrays. */
final class Requests {
  private static final double[] NO_NUMBERS = {};

  /** For each row, twice the index of its range, plus one for the upper side. */
  int[] sides = new int[64];

  int count;

  /** The link at which the rows may start in float32, and what they bound there. */
  @Nullable Link link;

  Axis axis = Axis.X;

  /** Forms to be bounded as they are, or null for neurons. */
  Form @Nullable [] forms;

  private int tensor;
  private @Nullable Stage stage;
  private double[] betas = NO_NUMBERS;
  private double[] lower = NO_NUMBERS;
  private double[] upper = NO_NUMBERS;

  /** Starts on one axis of a stage's hexagons. */
  void ofSlots(StageBounds bounds, Axis wanted, @Nullable Link packed) {
    Gbounds g = bounds.gbounds;
    if (wanted == Axis.X) {
      ofNeurons(bounds.stage.xInput, g.lx, g.ux);
    } else if (wanted == Axis.Y) {
      ofDifferences(bounds.stage, NO_NUMBERS, g.ly, g.uy);
    } else {
      ofDifferences(bounds.stage, g.beta, g.ld, g.ud);
    }
    axis = wanted;
    link = packed;
  }

  /** Starts on {@code y - beta * x} in a stage's slots. */
  void ofDifferences(Stage twins, double[] factors, double[] least, double[] most) {
    ofNeurons(twins.xInput, least, most);
    axis = Axis.DIFFERENCE;
    stage = twins;
    betas = factors;
  }

  void ofNeurons(int own, double[] least, double[] most) {
    count = 0;
    link = null;
    axis = Axis.X;
    forms = null;
    stage = null;
    tensor = own;
    lower = least;
    upper = most;
  }

  void ofForms(Form[] all, double[] least, double[] most) {
    ofNeurons(Stage.NONE, least, most);
    forms = all;
  }

  void add(int index, boolean above) {
    if (count == sides.length) {
      sides = Arrays.copyOf(sides, 2 * count);
    }
    sides[count++] = 2 * index + (above ? 1 : 0);
  }

  void addBoth(int index) {
    add(index, false);
    add(index, true);
  }

  /** A lower side is the upper bound of the negated row. */
  int sign(int row) {
    return 2 * (sides[row] & 1) - 1;
  }

  /** Writes a row of neurons, with its sign. */
  Form write(int row, Form form) {
    int index = sides[row] >> 1;
    form.cleared();
    if (stage != null) {
      form.plus(sign(row), stage.yInput, stage.yNeuron[index]);
    }
    if (axis != Axis.Y) {
      form.plus(axis == Axis.X ? sign(row) : -sign(row) * betas[index], tensor, index);
    }
    return form;
  }

  /** Tightens a row's side by its bound, which is not NaN. */
  void answer(int row, double bound) {
    int index = sides[row] >> 1;
    if (sign(row) > 0) {
      upper[index] = Math.min(upper[index], bound);
    } else {
      lower[index] = Math.max(lower[index], -bound);
    }
  }

  /** One over the width of a row's range if that leaves a gap in the relaxation, or else 0. */
  double weight(int row, boolean kinked) {
    double least = lower[sides[row] >> 1];
    double most = upper[sides[row] >> 1];
    // That is random, so this takes no branch.
    long counts = Double.doubleToRawLongBits((kinked ? least * most : least - most) + 0.0) >> 63;
    return Double.longBitsToDouble(counts & Double.doubleToRawLongBits(1 / (most - least)));
  }
}
