package org.hexagondiff.bound.forward;

import java.util.function.BooleanSupplier;
import org.hexagondiff.graph.Layer;

/**
 * Follows both networks along a line in the input, kink by kink, as {@link TraceForms}. Nothing
 * that is piecewise linear is relaxed, and rounding never becomes a symbol. For one thread.
 */
public final class Trace {
  /** How a piece ended. */
  public enum Ending {
    TRACED,
    /** It has too many kinks for the memory, or it leaves a function's domain. */
    TOO_LONG,
    STOPPED
  }

  /** Above the relative error of a sum of the sizes of a neuron's coefficients. */
  private static final double RADIUS_ERROR = 0x1p-32;

  /** So many cells pass between two looks at the clock. */
  private static final int POLLED = 64;

  private final TracePlan plan;
  private final Arena arena;
  private final BooleanSupplier stop;
  private final Hinges hinges;
  private final TraceWriter writer;
  private final TraceActivations activations;
  private final TileFiller filler;

  /** Makes a trace whose coefficients take at most so many bytes. */
  public Trace(TracePlan plan, long bytes, BooleanSupplier stop) {
    this.plan = plan;
    this.stop = stop;
    int cells = 0;
    int widestCell = 0;
    int longestSum = 0;
    for (int tensor : plan.order) {
      Cells own = plan.slots[tensor].cells;
      cells = Math.max(cells, own.count);
      for (int cell = 0; cell < own.count; cell++) {
        widestCell = Math.max(widestCell, own.starts[cell + 1] - own.starts[cell]);
      }
      longestSum = Math.max(longestSum, terms(plan.pair.layer(tensor)));
    }
    AffineForms[] stores = new AffineForms[plan.longest.size()];
    for (int store = 0; store < stores.length; store++) {
      stores[store] = new AffineForms(plan.longest.get(store), cells, plan.slots[0].cells);
    }
    arena = new Arena(stores, (int) Math.min(bytes / Double.BYTES, 1 << 28));
    writer = new TraceWriter(plan, stores, widestCell);
    hinges = new Hinges(writer.combination);
    activations = new TraceActivations(writer, hinges);
    filler =
        new TileFiller(writer.combination, stores, Math.max(widestCell, longestSum), RADIUS_ERROR);
  }

  /** Twice the relative error of a sum of so many products, and a few more terms. */
  static double unit(int terms) {
    return (terms + 8.0) * 0x1p-52;
  }

  /** Follows the line from one input, where {@code s} is 0, to another, where it is 1. */
  public Ending along(double[] from, double[] to) {
    Combination combination = writer.combination;
    combination.startPass(0);
    arena.clear();
    hinges.clear();
    for (int tensor : plan.order) {
      Layer layer = plan.pair.layer(tensor);
      Cells cells = writer.start(tensor, terms(layer));
      combination.allow(arena.room());
      if (!activations.prepare(layer)) {
        return Ending.TOO_LONG;
      }
      for (int cell = 0; cell < cells.count; cell++) {
        if (tensor == 0) {
          input(cells.starts[cell], cells.starts[cell + 1], from, to);
        } else {
          write(layer, cells.starts[cell], cells.starts[cell + 1]);
        }
        combination.nextCell(isMatrix(layer));
        if (!combination.fits() || hinges.outgrown) {
          return Ending.TOO_LONG;
        }
        if (cell % POLLED == 0 && stop.getAsBoolean()) {
          return Ending.STOPPED;
        }
      }
      arena.place(plan.store[tensor], combination.length());
      fill(layer, cells);
      for (int input : plan.inputs[tensor]) {
        if (plan.lastReader[input] == tensor) {
          arena.release(plan.store[input]);
        }
      }
      if (tensor == plan.pair.first().output()) {
        hinges.endBatches();
      }
    }
    return Ending.TRACED;
  }

  /** The most terms of a neuron. */
  private static int terms(Layer layer) {
    if (layer instanceof Layer.Dense dense) {
      return dense.inputSize();
    } else if (layer instanceof Layer.Convolution convolution) {
      return convolution.window().filterSize();
    } else if (layer instanceof Layer.Sparse sparse) {
      return sparse.longestRow();
    }
    return layer instanceof Layer.Softmax ? layer.size() : 2;
  }

  static boolean isMatrix(Layer layer) {
    return layer instanceof Layer.Dense
        || (layer instanceof Layer.Convolution wide && !Grouping.isNarrow(wide.window()));
  }

  private void input(int first, int end, double[] from, double[] to) {
    for (int slot = first; slot < end; slot++) {
      int input = writer.slots.neurons[slot];
      writer.begin(slot, from[input], 0);
      writer.out.slope.set(slot, to[input], 0);
      writer.out.slope.add(slot, -1, from[input], 0);
    }
  }

  private void write(Layer layer, int first, int end) {
    if (layer instanceof Layer.Dense dense) {
      writer.dense(dense);
    } else if (layer instanceof Layer.Convolution wide && isMatrix(layer)) {
      writer.convolution(wide, first);
    } else if (layer instanceof Layer.Convolution narrow) {
      writer.depthwise(narrow, first);
    } else if (layer instanceof Layer.Sparse sparse) {
      writer.sparse(sparse, first, end);
    } else if (layer instanceof Layer.Sum sum) {
      writer.sum(sum, first, end);
    } else {
      activations.write(layer, first, end);
    }
  }

  private void fill(Layer layer, Cells cells) {
    AffineForms out = writer.out.forms;
    double[] matrix = isMatrix(layer) ? ((Layer.Affine) layer).weights() : null;
    int columns = matrix == null ? 1 : ((Layer.Affine) layer).bias().length;
    for (int cell = 0; cell < cells.count; cell++) {
      filler.fill(out, cell, matrix, 1, columns);
    }
  }

  /**
   * Finds limits on each neuron of a network's end, or of the difference, over the traced piece.
   * Those that are not known are infinite.
   *
   * @return the neuron that is furthest from zero
   */
  public Peak limits(int tensor, double[] lower, double[] upper) {
    TraceForms forms = writer.forms(tensor);
    double size = -1;
    double place = 0;
    double error = 0;
    for (int j = 0; j < lower.length; j++) {
      hinges.follow(forms, writer.slotOf(tensor, j));
      lower[j] = hinges.least();
      upper[j] = hinges.most();
      double[] values = hinges.values;
      int knot = values[hinges.highest] > -values[hinges.lowest] ? hinges.highest : hinges.lowest;
      if (Math.abs(values[knot]) > size) {
        size = Math.abs(values[knot]);
        place = hinges.knots[knot];
      }
      error = Math.max(error, upper[j] - values[hinges.highest]);
    }
    return new Peak(size, place, error);
  }

  /**
   * Where a tensor is furthest from zero.
   *
   * @param place the value of {@code s} there
   * @param error the most that the limits of any neuron owe to rounding and to curves
   */
  public record Peak(double size, double place, double error) {}

  /** Roughly the multiplications of coefficients so far. */
  public long work() {
    return writer.combination.work();
  }
}
