package org.hexagondiff.bench;

import java.util.SplittableRandom;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.openblas.global.openblas_nolapack;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;

/**
 * The yardstick for {@link ProductBenchmark}: one thread, on native memory, so nothing is copied.
 */
public class OpenBlasBenchmark extends Defaults {
  private int rows;
  private int inners;
  private int outers;
  private DoublePointer coefficients;
  private DoublePointer weights;
  private DoublePointer product;

  @Setup
  public void prepare(Shape shape) {
    rows = shape.rows();
    inners = shape.inners();
    outers = shape.outers();
    openblas_nolapack.blas_set_num_threads(1);
    SplittableRandom random = new SplittableRandom(1);
    coefficients = new DoublePointer(random.doubles((long) rows * inners, -1, 1).toArray());
    weights = new DoublePointer(random.doubles((long) inners * outers, -1, 1).toArray());
    product = new DoublePointer(new double[rows * outers]);
  }

  @Benchmark
  public DoublePointer dgemm() {
    openblas_nolapack.cblas_dgemm(
        openblas_nolapack.CblasRowMajor,
        openblas_nolapack.CblasNoTrans,
        openblas_nolapack.CblasNoTrans,
        rows,
        outers,
        inners,
        1,
        coefficients,
        inners,
        weights,
        outers,
        0,
        product,
        outers);
    return product;
  }
}
