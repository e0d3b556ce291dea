package org.hexagondiff.bench;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.Warmup;

/** A pass over a box, through the separable convolutions of a keyword spotter. */
@Warmup(iterations = 4, time = 1, timeUnit = TimeUnit.SECONDS)
public class DeployedBenchmark extends Defaults {
  private Root root;

  @Setup
  public void prepare(KernelChoice kernels) {
    root = new Root(Subject.named("keywords"));
  }

  @Benchmark
  public double[] keywords() {
    return root.run();
  }
}
