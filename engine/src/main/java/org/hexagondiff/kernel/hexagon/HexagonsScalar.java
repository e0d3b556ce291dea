package org.hexagondiff.kernel.hexagon;

/** {@link Hexagons} in plain Java. */
public final class HexagonsScalar implements Hexagons {
  @Override
  public void lines(
      double[] strips,
      int[] at,
      int[] lines,
      int count,
      double[] table,
      double[] constants,
      int lanes) {
    for (int k = 0; k < count; k++) {
      for (int lane = 0; lane < lanes; lane++) {
        double a = strips[at[k] + lane];
        int line = lines[k] + (a > 0 ? 2 : 0);
        strips[at[k] + lane] = a * table[line];
        constants[lane] += a * table[line + 1];
      }
    }
  }

  @Override
  public void hexagons(
      double[] strips,
      int[] onX,
      int[] onY,
      int[] records,
      int count,
      double[] table,
      double[] constants,
      int lanes) {
    for (int k = 0; k < count; k++) {
      int record = records[k];
      for (int lane = 0; lane < lanes; lane++) {
        double a = strips[onX[k] + lane];
        double b = strips[onY[k] + lane];
        double cancelling = a * table[record + MINUS_INVERSE_ALPHA];
        double t = cancelling * b > 0 ? (Math.abs(cancelling) < Math.abs(b) ? cancelling : b) : 0;
        a += table[record + ALPHA] * t;
        b -= t;
        int x = record + X_LINES + (a > 0 ? 2 : 0);
        int y = record + Y_LINES + (b > 0 ? 2 : 0);
        int plane = record + (t > 0 ? UPPER_PLANE : LOWER_PLANE);
        strips[onX[k] + lane] = t * table[plane] + a * table[x];
        strips[onY[k] + lane] = t * table[plane + 1] + b * table[y];
        constants[lane] += t * table[plane + 2] + a * table[x + 1] + b * table[y + 1];
      }
    }
  }
}
