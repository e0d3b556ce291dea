package org.hexagondiff.bench;

import java.util.SplittableRandom;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.hexagondiff.relax.Dbounds;
import org.hexagondiff.relax.Relaxation;
import org.hexagondiff.relax.Relaxations;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;

/** Turns the gbounds of one layer into its dbounds. */
public class LinearizationBenchmark extends Defaults {
  private static final int SLOTS = 1024;

  private Gbounds gbounds;
  private Dbounds dbounds;
  private Relaxation relu;
  private Relaxation tanh;

  /** Hexagons as a rounded copy gives them: thin, and about a third of them across zero. */
  @Setup
  public void prepare(KernelChoice kernels) {
    gbounds = new Gbounds(SLOTS);
    SplittableRandom random = new SplittableRandom(1);
    for (int slot = 0; slot < SLOTS; slot++) {
      double centre = random.nextDouble(-3, 3);
      double radius = random.nextDouble(0.1, 2);
      gbounds.lx[slot] = centre - radius;
      gbounds.ux[slot] = centre + radius;
      gbounds.ld[slot] = random.nextDouble(-0.02, 0);
      gbounds.ud[slot] = random.nextDouble(0, 0.02);
      gbounds.ly[slot] = gbounds.lx[slot] + gbounds.ld[slot] / 2;
      gbounds.uy[slot] = gbounds.ux[slot] + gbounds.ud[slot] / 2;
    }
    dbounds = new Dbounds(SLOTS);
    relu = Relaxations.of(Rectifier.RELU, SLOTS);
    tanh = Relaxations.of(Activations.TANH, SLOTS);
  }

  @Benchmark
  public Dbounds relu() {
    relu.linearize(gbounds, dbounds);
    return dbounds;
  }

  @Benchmark
  public Dbounds tanh() {
    tanh.linearize(gbounds, dbounds);
    return dbounds;
  }
}
