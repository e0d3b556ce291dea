package org.hexagondiff.bench;

import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.hexagondiff.kernel.Kernels;
import org.hexagondiff.kernel.product.Products;
import org.hexagondiff.kernel.simd.Width;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;

/** Takes rows back through a dense layer in blocks, as a pass does, all with one target. */
public class ProductBenchmark extends Defaults {
  private static final int BLOCK = 32;

  private double[] weights;
  private double[] strips;
  private int[] outer;
  private int[] inner;
  private int[][] sources;
  private int[] lanes;
  private int target;

  @Setup
  public void prepare(KernelChoice kernels, Shape shape) {
    int inners = shape.inners();
    SplittableRandom random = new SplittableRandom(1);
    weights = random.doubles((long) inners * shape.outers(), -1, 1).toArray();
    outer = IntStream.range(0, shape.outers()).map(n -> n * inners).toArray();
    inner = IntStream.range(0, inners).toArray();
    lanes = new int[(shape.rows() + BLOCK - 1) / BLOCK];
    sources = new int[lanes.length][inners];
    target = 6; // Where a pass starts its strips.
    for (int block = 0; block < lanes.length; block++) {
      lanes[block] = Width.padded(Math.min(BLOCK, shape.rows() - block * BLOCK));
      for (int k = 0; k < inners; k++) {
        sources[block][k] = target;
        target += lanes[block];
      }
    }
    strips =
        random
            .doubles(target + (outer.length + Products.SPARE_STRIPS) * (long) BLOCK, -1, 1)
            .toArray();
  }

  @Benchmark
  public double[] multiply() {
    for (int block = 0; block < lanes.length; block++) {
      Kernels.products()
          .multiply(
              weights,
              outer,
              outer.length,
              inner,
              sources[block],
              inner.length,
              strips,
              target,
              lanes[block]);
    }
    return strips;
  }
}
