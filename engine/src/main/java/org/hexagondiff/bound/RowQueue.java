package org.hexagondiff.bound;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.hexagondiff.bound.op.Layout;
import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.rows.Workers;
import org.hexagondiff.graph.Limits;

/**
 * Bounds the {@link Requests} in blocks, and tightens their ranges. The blocks are the same on any
 * number of threads, and so are their bounds.
 */
final class RowQueue implements Workers.Job {
  final Requests requests = new Requests();

  private final int height;
  private final int mostThreads;
  private final RowBounder own;
  private final Workers workers;
  private final InputShares shares;
  private final BooleanSupplier stop;
  private final List<RowBounder> bounders = new ArrayList<>();
  private final double[] weights;

  /** The first row of the blocks in hand, and the gradient steps that they get. */
  private int first;

  private int blockSteps;

  /** The multiplications of a recent block, as a guess at those of the next. */
  private long recentWork;

  /** The gradient steps that each row on neurons gets; with none, it takes the cheap pass. */
  int steps;

  RowQueue(
      Layout layout, RowBounder own, Workers workers, InputShares shares, BooleanSupplier stop) {
    this.own = own;
    this.workers = workers;
    this.shares = shares;
    this.stop = stop;
    height = layout.block;
    // An optimised block has a coefficient and a value for each neuron, with room to grow.
    double bytes = 3.0 * Double.BYTES * height * layout.neurons;
    mostThreads = (int) (1 + Limits.HELPER_BYTES / bytes);
    bounders.add(own);
    weights = new double[height];
  }

  /** Roughly the multiplications of all rows so far, on all threads. */
  long work() {
    long work = 0;
    for (int member = 0; member < bounders.size(); member++) {
      work += bounders.get(member).work();
    }
    return work;
  }

  /** Sets the ranges of some forms by the cheap pass. After a stop they are infinite. */
  void ranges(Form[] forms, int count, double[] lower, double[] upper) {
    Arrays.fill(lower, 0, count, Double.NEGATIVE_INFINITY);
    Arrays.fill(upper, 0, count, Double.POSITIVE_INFINITY);
    requests.ofForms(forms, lower, upper);
    for (int k = 0; k < count; k++) {
      requests.addBoth(k);
    }
    flush();
  }

  /** Answers the requests. After a stop it drops them, which leaves the ranges true. */
  void flush() {
    blockSteps = requests.forms == null ? steps : 0;
    // Only the pass's own thread has its cuts.
    boolean alone = workers.size() == 1 || !own.rows.cuts.isEmpty();
    for (first = 0; first < requests.count; first += height) {
      int left = (requests.count - first + height - 1) / height;
      int threads =
          alone ? 1 : Math.min(Math.min(workers.membersFor(recentWork), mostThreads), left);
      if (threads > 1) {
        share(left, threads);
        return;
      }
      long before = own.work();
      run(0, 0);
      recentWork = own.work() - before;
    }
  }

  private void share(int blocks, int threads) {
    while (bounders.size() < threads) {
      bounders.add(own.helper());
    }
    long before = work();
    workers.run(this, blocks, threads);
    recentWork = (work() - before) / blocks;
  }

  /**
   * The same on one thread, and the rows count towards the inputs' shares.
   *
   * @param kinked whether a range must straddle zero to count
   */
  void flushAndScore(boolean kinked) {
    for (int from = 0; from < requests.count && !stop.getAsBoolean(); from += height) {
      int count = Math.min(height, requests.count - from);
      own.bound(requests, from, count, steps);
      for (int row = 0; row < count; row++) {
        weights[row] = requests.weight(from + row, kinked);
      }
      shares.add(own.rows, weights);
    }
  }

  @Override
  public void run(int member, int item) {
    int from = first + item * height;
    if (!stop.getAsBoolean()) {
      int count = Math.min(height, requests.count - from);
      bounders.get(member).bound(requests, from, count, blockSteps);
    }
  }
}
