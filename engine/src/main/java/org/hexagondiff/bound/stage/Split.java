package org.hexagondiff.bound.stage;

import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.relax.Gbounds;
import org.jspecify.annotations.Nullable;

/** One axis of a hexagon held on one side of a point, with the splits made before it. Immutable. */
public final class Split {
  /** The first network's neuron, the second's, or {@code y - beta * x}. */
  public enum Axis {
    X,
    Y,
    DIFFERENCE
  }

  /**
   * A split as plain data, which means the same in every workspace of one plan.
   *
   * @param scale the size that its Lagrange multiplier is likely to have
   */
  public record Choice(
      int stage, int slot, Axis axis, double point, boolean above, double beta, double scale) {}

  public final int stage;

  /** Not negative exactly where this split holds. */
  public final Form atom;

  public final @Nullable Split earlier;

  /** How many splits came before this one. */
  public final int index;

  private final Choice choice;

  public Split(Stage stage, Choice choice, @Nullable Split earlier) {
    this.stage = stage.index;
    this.choice = choice;
    this.earlier = earlier;
    index = earlier == null ? 0 : earlier.index + 1;
    double sign = choice.above ? 1 : -1;
    atom = new Form(2, -sign * choice.point);
    if (choice.axis != Axis.X) {
      atom.plus(sign, stage.yInput, stage.yNeuron[choice.slot]);
    }
    if (choice.axis != Axis.Y) {
      atom.plus(choice.axis == Axis.X ? sign : -sign * choice.beta, stage.xInput, choice.slot);
    }
  }

  public Choice choice() {
    return choice;
  }

  /** Whether this split, apart from the earlier ones, holds for these values of the tensors. */
  public boolean holds(double[][] values) {
    return atom.value(values) >= 0;
  }

  /** Cuts the hexagon. A difference with another beta is left alone, which only loosens bounds. */
  public void apply(Gbounds g) {
    Axis axis = choice.axis;
    int slot = choice.slot;
    if (axis == Axis.DIFFERENCE && g.beta[slot] != choice.beta) {
      return;
    }
    if (choice.above) {
      double[] lower = axis == Axis.X ? g.lx : axis == Axis.Y ? g.ly : g.ld;
      lower[slot] = Math.max(lower[slot], choice.point);
    } else {
      double[] upper = axis == Axis.X ? g.ux : axis == Axis.Y ? g.uy : g.ud;
      upper[slot] = Math.min(upper[slot], choice.point);
    }
  }

  /** The first stage whose gbounds this split can tighten through their rows. */
  public int nextStage() {
    return stage + 1;
  }
}
