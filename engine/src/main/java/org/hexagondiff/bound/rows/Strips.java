package org.hexagondiff.bound.rows;

import java.util.Arrays;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.kernel.Kernels;
import org.hexagondiff.kernel.product.Products;
import org.hexagondiff.kernel.simd.Width;
import org.jspecify.annotations.Nullable;

/**
 * One number per row for each neuron that a block of rows has reached. The others have no strip and
 * count as zero, which is what keeps a convolution's row to its receptive field.
 */
public final class Strips {
  /** No strip starts here. */
  public static final int ABSENT = 0;

  /**
   * With an array's header this fills a cache line, which aligns the strips of large arrays in G1.
   */
  private static final int FIRST = 6;

  /** The strips. It grows until it has held the largest block. */
  public double[] data = new double[1 << 10];

  public int rows;
  public int lanes;

  /** Per tensor and neuron, where its strip starts. */
  public final int[][] at;

  /** Per tensor, the neurons that have a strip. */
  public final int[][] neurons;

  /** Where those neurons' strips start, in the same order. */
  public final int[][] starts;

  public final int[] counts;
  private int top;

  /** Makes room for tensors of these sizes. */
  public Strips(int[] sizes) {
    int tensors = sizes.length;
    at = new int[tensors][];
    neurons = new int[tensors][];
    starts = new int[tensors][];
    counts = new int[tensors];
    for (int tensor = 0; tensor < tensors; tensor++) {
      int size = sizes[tensor];
      at[tensor] = new int[size];
      neurons[tensor] = new int[size];
      starts[tensor] = new int[size];
    }
  }

  public void clear(int rows) {
    this.rows = rows;
    lanes = Width.padded(rows);
    top = FIRST;
    for (int tensor = 0; tensor < counts.length; tensor++) {
      int count = counts[tensor];
      int[] map = at[tensor];
      if (count > map.length / 8) {
        Arrays.fill(map, ABSENT);
      } else {
        for (int k = 0; k < count; k++) {
          map[neurons[tensor][k]] = ABSENT;
        }
      }
      counts[tensor] = 0;
    }
  }

  /**
   * Returns the start of this many adjacent strips with any contents. It may replace {@link #data}.
   */
  public int allocate(int strips) {
    int start = top;
    long end = start + (long) (strips + Products.SPARE_STRIPS) * lanes;
    if (end > data.length) {
      grow(end);
    }
    top += strips * lanes;
    return start;
  }

  private void grow(long length) {
    if (length > Integer.MAX_VALUE / 2) {
      throw new OutOfMemoryError("a block of rows outgrew the largest array");
    }
    data = Arrays.copyOf(data, (int) (length + length / 2));
  }

  /** Returns the start of a neuron's strip, which is all zeros if it is new. */
  public int claim(int tensor, int neuron) {
    int start = at[tensor][neuron];
    if (start == ABSENT) {
      start = allocate(1);
      Arrays.fill(data, start, start + lanes, 0);
      attach(tensor, neuron, start);
    }
    return start;
  }

  /** Gives a strip to a neuron that has none. */
  public void attach(int tensor, int neuron, int start) {
    int k = counts[tensor]++;
    at[tensor][neuron] = start;
    neurons[tensor][k] = neuron;
    starts[tensor][k] = start;
  }

  /**
   * Adds a strip to a neuron's, or hands it over: the giver must not rely on its contents again.
   */
  public void give(int tensor, int neuron, int start) {
    int own = at[tensor][neuron];
    if (own == ABSENT) {
      attach(tensor, neuron, start);
    } else {
      Kernels.products().addScaled(data, start, 1, own, lanes);
    }
  }

  /** Gives the {@code count} strips that were allocated last to the listed neurons. */
  public void giveAll(int tensor, int[] takers, int count, int start) {
    if (counts[tensor] > 0) {
      int before = counts[tensor];
      for (int n = 0; n < count; n++) {
        give(tensor, takers[n], start + n * lanes);
      }
      // Strips that were only added are free again, and their memory is still in the cache.
      top = counts[tensor] == before ? start : top;
      return;
    }
    int[] map = at[tensor];
    int[] listed = starts[tensor];
    int step = lanes;
    for (int n = 0; n < count; n++) {
      map[takers[n]] = start + n * step;
      listed[n] = start + n * step;
    }
    System.arraycopy(takers, 0, neurons[tensor], 0, count);
    counts[tensor] = count;
  }

  /** Gives each of {@code takers} its strip of a {@link Products#multiply}. */
  public void giveProducts(
      int tensor,
      int[] takers,
      double[] weights,
      int[] outer,
      int outers,
      int[] inner,
      int[] sources,
      int inners) {
    int start = allocate(outers);
    Kernels.products((long) outers * inners * lanes)
        .multiply(weights, outer, outers, inner, sources, inners, data, start, lanes);
    giveAll(tensor, takers, outers, start);
  }

  /** Adds a multiple of a strip, which is left as it is, to a neuron's. */
  public void add(int tensor, int neuron, double factor, int start) {
    int own = at[tensor][neuron];
    if (own == ABSENT) {
      own = allocate(1);
      Kernels.products().scale(data, start, factor, own, lanes);
      attach(tensor, neuron, own);
    } else {
      Kernels.products().addScaled(data, start, factor, own, lanes);
    }
  }

  /**
   * Takes a tensor's strips through its layer, and uses them up.
   *
   * @param zeros the range of the layer's input, if some of that is zero and needs no strips
   */
  public void move(int tensor, Layer.Sparse layer, @Nullable Range zeros) {
    Products products = Kernels.products();
    int[] ends = layer.starts();
    int[] columns = layer.columns();
    double[] weights = layer.weights();
    int[] givers = neurons[tensor];
    int[] given = starts[tensor];
    int input = layer.input();
    int[] map = at[input];
    int[] takers = neurons[input];
    int[] taken = starts[input];
    int count = counts[input];
    for (int k = 0, all = counts[tensor]; k < all; k++) {
      int start = given[k];
      for (int entry = ends[givers[k]], last = ends[givers[k] + 1] - 1; entry <= last; entry++) {
        int column = columns[entry];
        int own = map[column];
        if (own != ABSENT) {
          products.addScaled(data, start, weights[entry], own, lanes);
        } else if (zeros == null || !zeros.isZero(column)) {
          // The last term takes the strip itself.
          own = entry == last ? start : allocate(1);
          if (own != start || weights[entry] != 1) {
            products.scale(data, start, weights[entry], own, lanes);
          }
          map[column] = own;
          takers[count] = column;
          taken[count++] = own;
        }
      }
    }
    counts[input] = count;
  }

  /** Adds a number to the first row of each of the listed neurons. */
  public void addToFirstRow(int tensor, int[] takers, int count, double[] numbers) {
    if (counts[tensor] == 0) {
      int start = allocate(count);
      Arrays.fill(data, start, start + count * lanes, 0);
      giveAll(tensor, takers, count, start);
    }
    for (int k = 0; k < count; k++) {
      int start = claim(tensor, takers[k]);
      data[start] += numbers[k];
    }
  }

  /** One row's number at a neuron. */
  public double get(int tensor, int neuron, int row) {
    int start = at[tensor][neuron];
    return start == ABSENT ? 0 : data[start + row];
  }
}
