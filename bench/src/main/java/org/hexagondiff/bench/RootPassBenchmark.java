package org.hexagondiff.bench;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.hexagondiff.bound.Plan;
import org.hexagondiff.bound.Workspace;
import org.hexagondiff.bound.op.Pass;
import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.rows.Objective;
import org.hexagondiff.pair.Matcher;
import org.hexagondiff.pair.Pair;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.Warmup;

/** Linearizes every layer over a box, and bounds a block of the outputs' differences. */
@Warmup(iterations = 4, time = 1, timeUnit = TimeUnit.SECONDS)
public class RootPassBenchmark extends Defaults {
  /** See {@link Subject#named}. */
  @Param({"mnist", "cifar"})
  public String pair;

  private Workspace workspace;
  private Objective[] rows;
  private double[] bounds;
  private double[] lower;
  private double[] upper;

  @Setup
  public void prepare(KernelChoice kernels) {
    Subject subject = Subject.named(pair);
    lower = subject.region().lower(0);
    upper = subject.region().upper(0);
    Pair matched = Matcher.match(subject.first(), subject.second());
    int x = matched.first().output();
    int y = matched.second().output();
    workspace =
        new Workspace(
            new Plan(matched, new int[] {x, y}, matched.nodes().size(), false), () -> false);
    rows = new Objective[Math.min(workspace.block(), 2 * subject.first().outputSize())];
    for (int row = 0; row < rows.length; row++) {
      int sign = row % 2 == 0 ? 1 : -1;
      rows[row] = new Objective(new Form(2, 0).plus(sign, y, row / 2).plus(-sign, x, row / 2));
    }
    bounds = new double[rows.length];
  }

  @Benchmark
  public double[] root() {
    if (workspace.root(lower, upper) != Pass.LINEARIZED) {
      throw new IllegalStateException("the pass over " + pair + " did not finish");
    }
    Arrays.fill(bounds, Double.POSITIVE_INFINITY);
    workspace.bound(rows, rows.length, bounds);
    return bounds;
  }
}
