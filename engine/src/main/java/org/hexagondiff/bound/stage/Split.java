package org.hexagondiff.bound.stage;

import java.util.List;
import org.hexagondiff.bound.rows.Clip;
import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.rows.Rounding;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.kernel.linearize.Gbounds;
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

  /** Not negative where this split holds. */
  public final Form atom;

  public final @Nullable Split earlier;

  /** Where the violations of the subproblem that was split can lie. A route leaves it out. */
  public final @Nullable Clip clip;

  /** How many splits came before this one. */
  public final int index;

  private final Choice choice;

  /** Where its side of the axis ends. */
  public final double end;

  Split(Stage stage, Choice choice, @Nullable Split earlier, @Nullable Clip clip) {
    this.clip = clip;
    this.stage = stage.index;
    this.choice = choice;
    this.earlier = earlier;
    index = earlier == null ? 0 : earlier.index + 1;
    end =
        choice.axis == Axis.DIFFERENCE
            ? choice.point
            : stage.boundary.end(choice.point, choice.above);
    atom = form(stage);
  }

  /** Makes a split from data that may belong to other networks. */
  public static Split checked(List<Stage> stages, Choice choice, @Nullable Split earlier) {
    Stage stage =
        choice.stage >= 0 && choice.stage < stages.size() ? stages.get(choice.stage) : null;
    if (stage == null
        || !stage.has(choice.slot, choice.axis != Axis.Y, choice.axis != Axis.X)
        || !stage.boundary.covers(choice.slot, choice.point)
        || !Double.isFinite(choice.point + choice.beta + choice.scale)
        || isLast(earlier)) {
      throw new Refusal("a split does not fit these networks");
    }
    return new Split(stage, choice, earlier, null);
  }

  /** Whether the allowances for rounding cover no further split. */
  static boolean isLast(@Nullable Split split) {
    return split != null && split.index >= Rounding.MAX_ATOMS / 2;
  }

  private Form form(Stage stage) {
    int xTensor = stage.boundary.atomTensor(stage.xInput);
    double sign = choice.above ? 1 : -1;
    Form form = new Form(2, -sign * choice.point);
    if (choice.axis != Axis.X) {
      form.plus(sign, stage.yInput, stage.yNeuron[choice.slot]);
    }
    if (choice.axis != Axis.Y) {
      form.plus(choice.axis == Axis.X ? sign : -sign * choice.beta, xTensor, choice.slot);
    }
    return form;
  }

  public Choice choice() {
    return choice;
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
      lower[slot] = Math.max(lower[slot], end);
    } else {
      double[] upper = axis == Axis.X ? g.ux : axis == Axis.Y ? g.uy : g.ud;
      upper[slot] = Math.min(upper[slot], end);
    }
  }

  /** The first stage whose gbounds this split, or its clip, can tighten through their rows. */
  public int nextStage() {
    return clip == null ? stage + 1 : 0;
  }
}
