package org.hexagondiff.bound.optimise;

import static org.hexagondiff.bound.stage.DboundTable.X_CHOICES;
import static org.hexagondiff.bound.stage.DboundTable.Y_CHOICES;

import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.bound.stage.ActivationBounds;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.kernel.linearize.Gbounds;

/**
 * Takes the point where each row attains its bound through a stage's relaxed slots, and moves their
 * choices downhill. The value of a neuron is the bound's derivative by its coefficient.
 */
final class Descent {
  private static final double MEAN_RATE = 0.3;

  private final TunedSubstitution tuned;
  private final Cell cell;
  private final Adam adam;
  private int passes;

  /** What the relaxations make of the last cell's two inputs. */
  private double fx;

  private double fy;

  Descent(TunedSubstitution tuned, Adam adam) {
    this.tuned = tuned;
    this.adam = adam;
    cell = tuned.cell;
  }

  /** Starts a forward pass, which has this many before it in the block. */
  void startPass(int before) {
    passes = before;
  }

  void forward(ActivationBounds bounds, Strips coefficients, Strips values, int rows) {
    Stage stage = bounds.stage;
    for (int entry = tuned.from[stage.index]; entry < tuned.to[stage.index]; entry++) {
      int slot = tuned.turnTo(bounds, entry);
      int xOut = values.allocate(2);
      int yOut = xOut + values.lanes;
      int xIn = Strips.ABSENT;
      int yIn = Strips.ABSENT;
      if (bounds.xStrip(coefficients, slot) != Strips.ABSENT) {
        xIn = values.at[stage.xInput][slot];
        values.attach(bounds.xTensor, slot, xOut);
      }
      if (bounds.yStrip(coefficients, slot) != Strips.ABSENT) {
        yIn = values.at[stage.yInput][stage.yNeuron[slot]];
        values.attach(bounds.yTensor, stage.yNeuron[slot], yOut);
      }
      double[] data = values.data;
      double damping = stage.kinked ? damping(bounds.gbounds, slot) : 1;
      boolean bothUnstable = bounds.xUnstable(slot) && bounds.yUnstable(slot);
      for (int row = 0; row < rows; row++, cell.start += Cell.SIZE) {
        double x = xIn == Strips.ABSENT ? 0 : data[xIn + row];
        double y = yIn == Strips.ABSENT ? 0 : data[yIn + row];
        descend(x, y, damping, bothUnstable);
        track(Cell.MEAN_X, x);
        track(Cell.MEAN_Y, y);
        data[xOut + row] = fx;
        data[yOut + row] = fy;
      }
    }
  }

  /**
   * In a thin hexagon the two networks' terms all but cancel, so a small change in the share of t,
   * or in a line that carries a whole coefficient, is a large step.
   */
  private static double damping(Gbounds g, int slot) {
    double ratio = Range.magnitude(g.ld[slot], g.ud[slot]) / (g.uy[slot] - g.ly[slot]);
    return ratio < 1 ? ratio : 1;
  }

  private void descend(double x, double y, double damping, boolean bothUnstable) {
    double a = cell.state[cell.start + Cell.A];
    double b = cell.state[cell.start + Cell.B];
    cell.choosePlane(a, b);
    cell.chooseLines(a > 0, b > 0);
    fx = cell.xSlope * x + cell.xIntercept;
    fy = cell.ySlope * y + cell.yIntercept;
    double full = cell.fullT(a, b);
    if (full != 0) {
      int share = cell.parameter(Cell.SHARE, b > 0);
      double gain = cell.planeX * x + cell.planeY * y + cell.planeIntercept + cell.alpha * fx - fy;
      if (full == b) {
        fy += cell.state[share] * gain;
      } else {
        fx -= cell.state[share] * gain / cell.alpha;
      }
      adam.descend(cell.state, share, full * gain, damping, 0, 1);
      int planes = cell.planes(b > 0);
      descendBlend(
          cell.parameter(Cell.PLANE, b > 0),
          cell.t,
          1,
          plane(planes, x, y),
          plane(planes + 3, x, y),
          plane(planes + 6, x, y));
    }
    // A row of one network has nothing that cancels, so its lines take full steps.
    double reach = (bothUnstable && (a == 0 || b == 0) ? 1 : damping) * (Math.abs(a) + Math.abs(b));
    descendLine(X_CHOICES, Cell.X_LINE, a > 0, a + cell.alpha * cell.t, x, reach);
    descendLine(Y_CHOICES, Cell.Y_LINE, b > 0, b - cell.t, y, reach);
  }

  private double plane(int at, double x, double y) {
    return cell.table[at] * x + cell.table[at + 1] * y + cell.table[at + 2];
  }

  private void descendLine(
      int choices, int pair, boolean above, double coefficient, double x, double reach) {
    if (coefficient != 0) {
      double[] table = cell.table;
      int at = cell.lines(choices, above);
      descendBlend(
          cell.parameter(pair, above),
          coefficient,
          reach < Math.abs(coefficient) ? reach / Math.abs(coefficient) : 1,
          table[at] * x + table[at + 1],
          table[at + 2] * x + table[at + 3],
          table[at + 4] * x + table[at + 5]);
    }
  }

  private void descendBlend(
      int parameter, double coefficient, double scale, double first, double middle, double last) {
    double position = cell.state[parameter];
    double below = coefficient * (middle - first);
    double beyond = coefficient * (last - middle);
    double gradient =
        position < 0 ? below : position > 0 ? beyond : beyond < 0 ? beyond : below > 0 ? below : 0;
    adam.descend(cell.state, parameter, gradient, 2 * scale, -1, 1);
  }

  private void track(int mean, double value) {
    int at = cell.start + mean;
    double rate = Math.max(MEAN_RATE, 1.0 / (passes + 1));
    cell.state[at] = passes == 0 ? value : cell.state[at] + rate * (value - cell.state[at]);
  }
}
