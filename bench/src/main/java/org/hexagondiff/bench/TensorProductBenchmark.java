package org.hexagondiff.bench;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.Warmup;

/** A pass through self-attention: two products of tensors, and a softmax between them. */
@Warmup(iterations = 4, time = 1, timeUnit = TimeUnit.SECONDS)
public class TensorProductBenchmark extends Defaults {
  private Root root;

  @Setup
  public void prepare(KernelChoice kernels) {
    root = new Root(Subject.named("attention"));
  }

  @Benchmark
  public double[] attention() {
    return root.run();
  }
}
