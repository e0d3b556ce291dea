package org.hexagondiff.bench;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.Warmup;

/** A pass over a box, on networks small enough for a row for every neuron. */
@Warmup(iterations = 4, time = 1, timeUnit = TimeUnit.SECONDS)
public class RootPassBenchmark extends Defaults {
  /** See {@link Subject#named}. */
  @Param({"mnist", "cifar"})
  public String pair;

  private Root root;

  @Setup
  public void prepare(KernelChoice kernels) {
    root = new Root(Subject.named(pair));
  }

  @Benchmark
  public double[] root() {
    return root.run();
  }
}
