package org.hexagondiff.bound;

import org.jspecify.annotations.Nullable;

/** One neuron held on one side of a point, with the splits made before it. Immutable. */
public final class Split {
  final int stage;
  final int slot;
  final boolean second;
  final double point;
  final boolean above;

  /** Not negative exactly where this split holds. */
  final Form atom;

  /** The size that its Lagrange multiplier is likely to have. */
  final double scale;

  final @Nullable Split earlier;

  /** How many splits came before this one. */
  final int index;

  Split(
      Stage stage,
      int slot,
      boolean second,
      double point,
      boolean above,
      double scale,
      @Nullable Split earlier) {
    this.stage = stage.index;
    this.slot = slot;
    this.second = second;
    this.point = point;
    this.above = above;
    this.scale = scale;
    this.earlier = earlier;
    index = earlier == null ? 0 : earlier.index + 1;
    double sign = above ? 1 : -1;
    atom = new Form(1, -sign * point);
    atom.plus(sign, second ? stage.yInput : stage.xInput, second ? stage.yNeuron[slot] : slot);
  }

  /** The first stage whose gbounds this split can tighten through their rows. */
  public int nextStage() {
    return stage + 1;
  }
}
