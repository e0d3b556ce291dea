package org.hexagondiff.bound.optimise;

import static org.hexagondiff.bound.stage.DboundTable.D_CHOICES;
import static org.hexagondiff.bound.stage.DboundTable.LINE_CHOICES;
import static org.hexagondiff.bound.stage.DboundTable.PLANE_CHOICES;
import static org.hexagondiff.bound.stage.DboundTable.X_CHOICES;
import static org.hexagondiff.bound.stage.DboundTable.Y_CHOICES;

import org.hexagondiff.bound.stage.DboundTable;

/**
 * A cursor on one row's free choices in one slot: a blend of three lines for each neuron and of
 * three planes, and the share of {@code t} that is taken. Every choice within the limits is sound.
 */
final class Cell {
  /** The lower and the upper choice of each: x's line, y's line, the plane, and the share of t. */
  static final int PARAMETERS = 8;

  static final int X_LINE = 0;
  static final int Y_LINE = 2 * Adam.PARAMETER;
  static final int PLANE = 4 * Adam.PARAMETER;
  static final int SHARE = 6 * Adam.PARAMETER;

  /** A cell also keeps the row's coefficients, and running means of where the bound is attained. */
  static final int A = PARAMETERS * Adam.PARAMETER;

  static final int B = A + 1;
  static final int MEAN_X = A + 2;
  static final int MEAN_Y = A + 3;
  static final int SIZE = A + 4;

  /** All cells, and where this one starts. */
  double[] state = new double[0];

  int start;

  /** The stage's {@link DboundTable#choices}, and where this slot's start. */
  double[] table = new double[0];

  int at;
  double alpha;

  /** What {@link #choosePlane} and {@link #chooseLines} last gave. */
  double t;

  double xSlope;
  double xIntercept;
  double ySlope;
  double yIntercept;
  double planeX;
  double planeY;
  double planeIntercept;

  /** The {@code t} that cancels one of the two coefficients. */
  double fullT(double a, double b) {
    double cancelling = -a / alpha;
    return cancelling * b > 0 ? (Math.abs(cancelling) < Math.abs(b) ? cancelling : b) : 0;
  }

  /** Where the lower or the upper one of a pair of parameters is. */
  int parameter(int pair, boolean above) {
    return start + pair + (above ? Adam.PARAMETER : 0);
  }

  /** Where the three planes of one side start in the table. */
  int planes(boolean above) {
    return at + D_CHOICES + (above ? PLANE_CHOICES : 0);
  }

  /** Where one neuron's three lines of one side start in the table. */
  int lines(int choices, boolean above) {
    return at + choices + (above ? LINE_CHOICES : 0);
  }

  void choosePlane(double a, double b) {
    t = fullT(a, b) * state[parameter(SHARE, b > 0)];
    double position = state[parameter(PLANE, b > 0)];
    int middle = planes(b > 0) + 3;
    int outer = position < 0 ? middle - 3 : middle + 3;
    planeX = blend(middle, outer, position);
    planeY = blend(middle + 1, outer + 1, position);
    planeIntercept = blend(middle + 2, outer + 2, position);
  }

  void chooseLines(boolean xAbove, boolean yAbove) {
    double position = state[parameter(X_LINE, xAbove)];
    int middle = lines(X_CHOICES, xAbove) + 2;
    int outer = position < 0 ? middle - 2 : middle + 2;
    xSlope = blend(middle, outer, position);
    xIntercept = blend(middle + 1, outer + 1, position);
    position = state[parameter(Y_LINE, yAbove)];
    middle = lines(Y_CHOICES, yAbove) + 2;
    outer = position < 0 ? middle - 2 : middle + 2;
    ySlope = blend(middle, outer, position);
    yIntercept = blend(middle + 1, outer + 1, position);
  }

  private double blend(int middle, int outer, double position) {
    return table[middle] + Math.abs(position) * (table[outer] - table[middle]);
  }
}
