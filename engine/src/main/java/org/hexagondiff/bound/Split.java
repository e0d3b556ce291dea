package org.hexagondiff.bound;

import org.hexagondiff.relax.Gbounds;
import org.jspecify.annotations.Nullable;

/** One axis of a hexagon held on one side of a point, with the splits made before it. Immutable. */
public final class Split {
  /** The first network's neuron, the second's, or {@code y - beta * x}. */
  enum Axis {
    X,
    Y,
    DIFFERENCE
  }

  final int stage;
  private final int slot;
  private final Axis axis;
  private final double point;
  private final boolean above;

  /** Not negative exactly where this split holds. */
  final Form atom;

  /** The size that its Lagrange multiplier is likely to have. */
  final double scale;

  final @Nullable Split earlier;

  /** How many splits came before this one. */
  final int index;

  Split(
      StageBounds bounds,
      int slot,
      Axis axis,
      double point,
      boolean above,
      double scale,
      @Nullable Split earlier) {
    Stage stage = bounds.stage;
    this.stage = stage.index;
    this.slot = slot;
    this.axis = axis;
    this.point = point;
    this.above = above;
    this.scale = scale;
    this.earlier = earlier;
    index = earlier == null ? 0 : earlier.index + 1;
    double sign = above ? 1 : -1;
    atom = new Form(2, -sign * point);
    if (axis != Axis.X) {
      atom.plus(sign, stage.yInput, stage.yNeuron[slot]);
    }
    if (axis != Axis.Y) {
      atom.plus(axis == Axis.X ? sign : -sign * bounds.gbounds.beta[slot], stage.xInput, slot);
    }
  }

  /** Cuts the hexagon. Its beta is the root's in every subproblem. */
  void apply(Gbounds g) {
    if (above) {
      double[] lower = axis == Axis.X ? g.lx : axis == Axis.Y ? g.ly : g.ld;
      lower[slot] = Math.max(lower[slot], point);
    } else {
      double[] upper = axis == Axis.X ? g.ux : axis == Axis.Y ? g.uy : g.ud;
      upper[slot] = Math.min(upper[slot], point);
    }
  }

  /** The first stage whose gbounds this split can tighten through their rows. */
  public int nextStage() {
    return stage + 1;
  }
}
