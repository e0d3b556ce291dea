package org.hexagondiff.bench;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.Warmup;

/** Carries a residual network forward as affine forms in one parameter, its image's brightness. */
@Warmup(iterations = 4, time = 1, timeUnit = TimeUnit.SECONDS)
public class ForwardPassBenchmark extends Defaults {
  private Root root;

  @Setup
  public void prepare(KernelChoice kernels) {
    root = new Root(Subject.named("resnet-shift"));
  }

  @Benchmark
  public double[] shift() {
    return root.run();
  }
}
