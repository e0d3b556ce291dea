package org.hexagondiff.bound;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.hexagondiff.bound.op.Layout;
import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.rows.Workers;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.graph.Limits;

/**
 * Gathers requests for one side of a range into blocks, bounds them, and tightens the ranges. The
 * blocks are the same on any number of threads, and so are their bounds.
 */
final class RowQueue implements Workers.Job {
  /** So many blocks wait for each thread, so that all threads end at about the same time. */
  private static final int BLOCKS_EACH = 32;

  private final int height;
  private final int mostThreads;
  private final RowBounder own;
  private final Workers workers;
  private final InputShares shares;
  private final BooleanSupplier stop;
  private final List<RowBounder> bounders = new ArrayList<>();
  private final List<RowBlock> blocks = new ArrayList<>();
  private final double[] weights;

  /** The block that takes the next request. Those before it are full. */
  private int open;

  /** The multiplications of a recent block, as a guess at those of the next. */
  private long recentWork;

  /** The gradient steps that each row gets; with none, it takes the cheap pass. */
  int steps;

  /** Whether the rows count towards the inputs' shares. */
  boolean scoring;

  /** Whether a range must straddle zero to count. */
  boolean kinked;

  RowQueue(
      Layout layout, RowBounder own, Workers workers, InputShares shares, BooleanSupplier stop) {
    this.own = own;
    this.workers = workers;
    this.shares = shares;
    this.stop = stop;
    height = layout.block;
    // An optimised block has a coefficient and a value for each neuron, in arrays with room to
    // grow.
    double bytes = 3.0 * Double.BYTES * height * Arrays.stream(layout.sizes).asLongStream().sum();
    mostThreads = (int) (1 + Limits.HELPER_BYTES / bytes);
    bounders.add(own);
    blocks.add(new RowBlock(height));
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

  /** Asks for one side of a neuron's range, which is kept at {@code index} of two arrays. */
  void neuron(
      int tensor, int neuron, boolean upper, double[] lowerSides, double[] upperSides, int index) {
    Form form = blocks.get(open).blank().plus(upper ? 1 : -1, tensor, neuron);
    push(1, form, upper, lowerSides, upperSides, index);
  }

  /** Asks for both sides of {@code y - beta * x}. */
  void difference(Stage stage, int slot, double beta, double[] lowerSides, double[] upperSides) {
    for (int sign = -1; sign <= 1; sign += 2) {
      Form form = blocks.get(open).blank();
      form.plus(sign, stage.yInput, stage.yNeuron[slot]).plus(-sign * beta, stage.xInput, slot);
      push(1, form, sign > 0, lowerSides, upperSides, slot);
    }
  }

  /** Sets the ranges of some forms by the cheap pass. After a stop they are infinite. */
  void ranges(Form[] forms, int count, double[] lower, double[] upper) {
    int usualSteps = steps;
    steps = 0;
    scoring = false;
    Arrays.fill(lower, 0, count, Double.NEGATIVE_INFINITY);
    Arrays.fill(upper, 0, count, Double.POSITIVE_INFINITY);
    for (int k = 0; k < count; k++) {
      push(-1, forms[k], false, lower, upper, k);
      push(1, forms[k], true, lower, upper, k);
    }
    flush();
    steps = usualSteps;
  }

  private void push(
      double factor,
      Form form,
      boolean upper,
      double[] lowerSides,
      double[] upperSides,
      int index) {
    RowBlock block = blocks.get(open);
    block.add(factor, form, upper, lowerSides, upperSides, index);
    if (!block.isFull()) {
      return;
    }
    int threads = threads();
    if (threads == 1 || open + 1 >= BLOCKS_EACH * threads) {
      flush();
    } else if (++open == blocks.size()) {
      blocks.add(new RowBlock(height));
    }
  }

  /** Only the pass's own thread has its cuts, and adds up the inputs' shares. */
  private int threads() {
    boolean alone = scoring || !own.rows.cuts.isEmpty();
    return alone ? 1 : Math.min(workers.membersFor(recentWork), mostThreads);
  }

  /** Answers the waiting requests. After a stop it drops them, which leaves the ranges true. */
  void flush() {
    int count = blocks.get(open).count > 0 ? open + 1 : open;
    if (count == 0) {
      return;
    }
    int threads = Math.min(threads(), count);
    while (bounders.size() < threads) {
      bounders.add(own.helper());
    }
    long before = work();
    workers.run(this, count, threads);
    recentWork = (work() - before) / count;
    for (int k = 0; k < count; k++) {
      RowBlock block = blocks.get(k);
      block.answer();
      if (scoring && !stop.getAsBoolean()) {
        score(block);
      }
      block.count = 0;
    }
    open = 0;
  }

  @Override
  public void run(int member, int item) {
    RowBlock block = blocks.get(item);
    Arrays.fill(block.best, Double.POSITIVE_INFINITY);
    if (!stop.getAsBoolean()) {
      bounders.get(member).bound(block, steps);
    }
  }

  private void score(RowBlock block) {
    for (int row = 0; row < block.count; row++) {
      weights[row] = block.weight(row, kinked);
    }
    shares.add(own.rows.strips, weights, block.count);
  }
}
