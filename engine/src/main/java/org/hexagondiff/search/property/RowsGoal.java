package org.hexagondiff.search.property;

import org.hexagondiff.eval.Enclosure;
import org.hexagondiff.query.ScoreRows;
import org.hexagondiff.query.Violation;

/** Different classes in any of several rows. Each row has the aims of a {@link TopOneGoal}. */
public final class RowsGoal implements AttackGoal {
  private final ScoreRows rows;
  private final int classes;
  private final TopOneGoal one;
  private final double[] first;
  private final double[] second;
  private final double[] firstRow;
  private final double[] secondRow;
  private final double[] rowValues;
  private final ConditionSlopes rowSlopes;
  private int side;

  public RowsGoal(Violation.TopOne violation, int scores) {
    rows = violation.rows();
    classes = scores / rows.count();
    one = new TopOneGoal(violation, classes);
    first = new double[scores];
    second = new double[scores];
    firstRow = new double[classes];
    secondRow = new double[classes];
    rowValues = new double[one.aims()];
    rowSlopes = new ConditionSlopes(0, classes);
  }

  @Override
  public int aims() {
    return rows.count() * rowValues.length;
  }

  @Override
  public double score(double[] input, double[] x, double[] y, double[] values) {
    System.arraycopy(x, 0, first, 0, first.length);
    System.arraycopy(y, 0, second, 0, second.length);
    double margin = Double.NEGATIVE_INFINITY;
    side = 0;
    for (int row = 0; row < rows.count(); row++) {
      margin = Math.max(margin, score(first, second, row));
      System.arraycopy(rowValues, 0, values, row * rowValues.length, rowValues.length);
      // A hash of all rows' sides changes at any row's boundary.
      side = one.side() == NO_SIDE ? NO_SIDE : (side * 1_000_003 + one.side()) & Integer.MAX_VALUE;
    }
    return margin;
  }

  private double score(double[] x, double[] y, int row) {
    rows.copy(x, row, firstRow);
    rows.copy(y, row, secondRow);
    return one.score(rowSlopes.input, firstRow, secondRow, rowValues);
  }

  @Override
  public double condition(int aim, int rank, ConditionSlopes form) {
    int row = aim / rowValues.length;
    score(first, second, row);
    rowSlopes.clear();
    double value = one.condition(aim % rowValues.length, rank, rowSlopes);
    for (int k = 0; k < classes; k++) {
      form.first[rows.index(row, k, classes)] += rowSlopes.first[k];
      form.second[rows.index(row, k, classes)] += rowSlopes.second[k];
    }
    return value;
  }

  @Override
  public int side() {
    return side;
  }

  @Override
  public boolean isCertain(Enclosure input, Enclosure x, Enclosure y) {
    return isCertain(x, y, worstRow(x, y));
  }

  /** The row that violates by the widest margin, or else comes closest to it. */
  public int worstRow(Enclosure x, Enclosure y) {
    int worst = 0;
    double widest = Double.NEGATIVE_INFINITY;
    boolean certain = false;
    for (int row = 0; row < rows.count(); row++) {
      double margin = score(x.values(), y.values(), row);
      boolean violates = isCertain(x, y, row);
      if (violates == certain ? margin > widest : violates) {
        worst = row;
        widest = margin;
        certain = violates;
      }
    }
    return worst;
  }

  private boolean isCertain(Enclosure x, Enclosure y, int row) {
    return one.isCertain(x, row(x, row), row(y, row));
  }

  private Enclosure row(Enclosure scores, int row) {
    return new Enclosure(
        rows.copy(scores.values(), row, new double[classes]),
        rows.copy(scores.errors(), row, new double[classes]));
  }
}
