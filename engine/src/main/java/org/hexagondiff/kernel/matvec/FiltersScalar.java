package org.hexagondiff.kernel.matvec;

import static org.hexagondiff.kernel.simd.MultiplyAdd.madd;

/** {@link Filters} in plain loops. */
public final class FiltersScalar implements Filters {
  @Override
  public void apply(
      double[] panel,
      int rows,
      int terms,
      double[] staged,
      int[] offsets,
      int from,
      double[] sums,
      int at,
      int positions) {
    int stride = Filters.padded(positions);
    for (int row = 0, tile = 0; row < rows; row += ROWS, tile += Filters.tile(terms)) {
      for (int p = 0, to = at + row * stride; p < positions; p++, to++) {
        if (rows == 1) {
          double sum = sums[to];
          for (int k = 0; k < terms; k++) {
            sum = madd(panel[k * ROWS], staged[offsets[from + k] + p], sum);
          }
          sums[to] = sum;
        } else {
          four(panel, tile, terms, staged, offsets, from, p, sums, to, stride);
        }
      }
    }
  }

  @Override
  public void apply(
      float[] panel,
      int rows,
      int terms,
      float[] staged,
      int[] offsets,
      int from,
      float[] sums,
      int at,
      int positions) {
    int stride = Filters.padded(positions);
    for (int row = 0, tile = 0; row < rows; row += ROWS, tile += Filters.tile(terms)) {
      for (int p = 0, to = at + row * stride; p < positions; p++, to++) {
        if (rows == 1) {
          float sum = sums[to];
          for (int k = 0; k < terms; k++) {
            sum += panel[k * ROWS] * staged[offsets[from + k] + p];
          }
          sums[to] = sum;
        } else {
          four(panel, tile, terms, staged, offsets, from, p, sums, to, stride);
        }
      }
    }
  }

  private static void four(
      double[] panel,
      int tile,
      int terms,
      double[] staged,
      int[] offsets,
      int from,
      int p,
      double[] sums,
      int to,
      int stride) {
    double sum0 = sums[to];
    double sum1 = sums[to + stride];
    double sum2 = sums[to + 2 * stride];
    double sum3 = sums[to + 3 * stride];
    for (int k = 0; k < terms; k++) {
      double x = staged[offsets[from + k] + p];
      int w = tile + k * ROWS;
      sum0 = madd(panel[w], x, sum0);
      sum1 = madd(panel[w + 1], x, sum1);
      sum2 = madd(panel[w + 2], x, sum2);
      sum3 = madd(panel[w + 3], x, sum3);
    }
    sums[to] = sum0;
    sums[to + stride] = sum1;
    sums[to + 2 * stride] = sum2;
    sums[to + 3 * stride] = sum3;
  }

  private static void four(
      float[] panel,
      int tile,
      int terms,
      float[] staged,
      int[] offsets,
      int from,
      int p,
      float[] sums,
      int to,
      int stride) {
    float sum0 = sums[to];
    float sum1 = sums[to + stride];
    float sum2 = sums[to + 2 * stride];
    float sum3 = sums[to + 3 * stride];
    for (int k = 0; k < terms; k++) {
      float x = staged[offsets[from + k] + p];
      int w = tile + k * ROWS;
      sum0 += panel[w] * x;
      sum1 += panel[w + 1] * x;
      sum2 += panel[w + 2] * x;
      sum3 += panel[w + 3] * x;
    }
    sums[to] = sum0;
    sums[to + stride] = sum1;
    sums[to + 2 * stride] = sum2;
    sums[to + 3 * stride] = sum3;
  }
}
