package org.hexagondiff.kernel.packed;

import static org.hexagondiff.kernel.simd.MultiplyAdd.madd;

/** {@link Packs} in plain Java, with a register tile of two strips by four rows. */
public final class PacksScalar implements Packs {
  @Override
  public void multiply(
      float[] weights,
      int[] columns,
      int first,
      int inners,
      int outers,
      float[] strips,
      int from,
      int to,
      int rows) {
    for (int n = 0; n < outers; n += 2) {
      for (int lane = 0; lane < rows; lane += 4) {
        tile(weights, columns, first, inners, n, strips, from + lane, to + n * STRIP + lane);
      }
    }
  }

  private static void tile(
      float[] weights,
      int[] columns,
      int first,
      int inners,
      int outer,
      float[] strips,
      int from,
      int to) {
    float a0 = 0;
    float a1 = 0;
    float a2 = 0;
    float a3 = 0;
    float b0 = 0;
    float b1 = 0;
    float b2 = 0;
    float b3 = 0;
    for (int k = 0; k < inners; k++) {
      int at = from + k * STRIP;
      float a = weights[columns[first + k] + outer];
      float b = weights[columns[first + k] + outer + 1];
      float s = strips[at];
      a0 = madd(a, s, a0);
      b0 = madd(b, s, b0);
      s = strips[at + 1];
      a1 = madd(a, s, a1);
      b1 = madd(b, s, b1);
      s = strips[at + 2];
      a2 = madd(a, s, a2);
      b2 = madd(b, s, b2);
      s = strips[at + 3];
      a3 = madd(a, s, a3);
      b3 = madd(b, s, b3);
    }
    strips[to] = a0;
    strips[to + 1] = a1;
    strips[to + 2] = a2;
    strips[to + 3] = a3;
    strips[to + STRIP] = b0;
    strips[to + STRIP + 1] = b1;
    strips[to + STRIP + 2] = b2;
    strips[to + STRIP + 3] = b3;
  }

  @Override
  public void lines(
      float[] strips, int at, int count, float[] table, int lines, int sum, int rows) {
    for (int k = 0; k < count; k++) {
      int record = lines + k * RECORD;
      for (int row = 0; row < rows; row++) {
        float a = strips[at + k * STRIP + row];
        strips[at + k * STRIP + row] = signed(a, table, record);
        strips[sum + row] += Math.abs(a) * table[record + 2] + a * table[record + 3];
      }
    }
  }

  @Override
  public void turningLines(
      float[] strips, int at, int turns, int count, float[] table, int sum, int rows) {
    for (int k = 0; k < count; k++) {
      int record = k * RECORD;
      for (int row = 0; row < rows; row++) {
        float a = strips[at + k * STRIP + row];
        float turn = strips[turns + k * STRIP + row] + table[record + TURNING];
        turn = turn > 1 ? 1 : turn > 0 ? turn : 0;
        float more = (a - Math.abs(a)) * table[record + TURNING + 1] * turn;
        strips[at + k * STRIP + row] = signed(a, table, record + X_LINES) + more;
        strips[sum + row] +=
            Math.abs(a) * table[record + TURNING + 3] + more * table[record + TURNING + 2];
      }
    }
  }

  @Override
  public void hexagons(
      float[] strips, int onX, int onD, int count, float[] table, int sum, int rows) {
    for (int k = 0; k < count; k++) {
      for (int row = 0; row < rows; row++) {
        step(strips, onX + k * STRIP + row, onD + k * STRIP + row, table, k * RECORD, sum + row);
      }
    }
  }

  /** The row's terms become {@code a * f(x) + r * f(y) + t * (f(y) - beta * f(x))}. */
  private static void step(float[] strips, int onX, int onD, float[] table, int record, int sum) {
    float b = strips[onD];
    float c = strips[onX] * table[record + INVERSE_BETA];
    float r = c * b > 0 ? (Math.abs(c) < Math.abs(b) ? c : b) : 0;
    float beta = table[record + BETA];
    float a = strips[onX] - r * beta;
    float t = b - r;
    float ofY = signed(r, table, record + Y_LINES);
    strips[onX] =
        signed(a, table, record + X_LINES) + signed(t, table, record + PLANES) + ofY * beta;
    strips[onD] = signed(t, table, record + PLANES + 2) + ofY;
    float gaps =
        Math.abs(a) * table[record + X_LINES + 2] + Math.abs(t) * table[record + PLANES + 4];
    float rest = Math.abs(r) * table[record + Y_LINES + 2] + r * table[record + Y_LINES + 3];
    strips[sum] += gaps + rest;
  }

  private static float signed(float coefficient, float[] table, int at) {
    return coefficient * table[at] + Math.abs(coefficient) * table[at + 1];
  }

  @Override
  public void addSizes(
      float[] strips, int at, int count, float[] factors, int first, int sum, int rows) {
    for (int row = 0; row < rows; row++) {
      float total = strips[sum + row];
      for (int k = 0; k < count; k++) {
        total += Math.abs(strips[at + k * STRIP + row]) * factors[first + k];
      }
      strips[sum + row] = total;
    }
  }
}
