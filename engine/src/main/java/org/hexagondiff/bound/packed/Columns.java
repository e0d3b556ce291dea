package org.hexagondiff.bound.packed;

import static org.hexagondiff.bound.stage.Stage.NONE;

import java.util.Arrays;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.bound.stage.StageBounds;
import org.hexagondiff.kernel.packed.Packs;
import org.jspecify.annotations.Nullable;

/**
 * The weights of a stage's dense layers in float32, with up to three columns for each slot. A
 * missing neuron has zeros.
 */
final class Columns {
  /** The weights of x on the earlier x. */
  static final int FIRST = 0;

  /** Those of the difference on the earlier x, which is where the two networks cancel. */
  static final int CROSS = 1;

  /** Those of the difference on the earlier difference, and of y on the earlier y. */
  static final int SECOND = 2;

  final float[] whole;

  /** The Euclidean length of each {@link #CROSS} column. */
  final double[] lengths;

  /** The columns of the live slots, cut down to the live variables, and where each starts. */
  float[] packed;

  final int[] starts;

  private final StageBounds bounds;
  private final Entry first;
  private final Entry second;

  /** The stage that the layers read, or null if both read one tensor. */
  private final @Nullable StageBounds source;

  private final int kinds;
  private final int height;
  private final double[] betas;
  private final double[] sourceBetas;
  private float[] room = {};

  Columns(StageBounds bounds, Entry first, Entry second, @Nullable StageBounds source) {
    this.bounds = bounds;
    this.first = first;
    this.second = second;
    this.source = source;
    int slots = bounds.stage.slots;
    kinds = bounds.stage.isTwin() ? 3 : 1;
    height = source == null ? first.layer().inputSize() : source.stage.slots;
    whole = new float[kinds * slots * height + Packs.SPARE];
    packed = whole;
    starts = new int[kinds * slots];
    lengths = new double[slots];
    betas = new double[slots];
    sourceBetas = new double[height];
    Arrays.fill(sourceBetas, 1);
  }

  int start(int slot, int kind) {
    return (slot * kinds + kind) * height;
  }

  boolean has(int slot) {
    return betas[slot] == bounds.gbounds.beta[slot];
  }

  /**
   * Makes the columns whose betas, or those of the stage before, have changed, and returns whether
   * there were any.
   */
  boolean update() {
    if (source != null && !Arrays.equals(sourceBetas, 0, height, source.gbounds.beta, 0, height)) {
      System.arraycopy(source.gbounds.beta, 0, sourceBetas, 0, height);
      Arrays.fill(betas, 0);
    }
    boolean same = Arrays.equals(betas, 0, betas.length, bounds.gbounds.beta, 0, betas.length);
    for (int slot = 0; !same && slot < betas.length; slot++) {
      if (!has(slot)) {
        make(slot);
      }
    }
    return !same;
  }

  private void make(int slot) {
    Stage stage = bounds.stage;
    double beta = bounds.gbounds.beta[slot];
    double[] xWeights = first.layer().weights();
    double[] yWeights = second.layer().weights();
    int xHeight = slot < stage.xSize ? first.layer().inputSize() : 0;
    int neuron = stage.yNeuron[slot];
    int at = start(slot, FIRST);
    double squares = 0;
    for (int i = 0; i < height; i++) {
      double x = i < xHeight ? xWeights[i * stage.xSize + slot] * first.scale(i) : 0;
      whole[at + i] = (float) x;
      if (kinds > 1) {
        int read = source == null ? i : source.stage.yNeuron[i];
        double y =
            read == NONE || neuron == NONE
                ? 0
                : yWeights[read * stage.ySlot.length + neuron] * second.scale(read);
        double cross = y * sourceBetas[i] - beta * x;
        whole[at + CROSS * height + i] = (float) cross;
        whole[at + SECOND * height + i] = (float) y;
        squares += cross * cross;
      }
    }
    lengths[slot] = Math.sqrt(squares + Double.MIN_NORMAL);
    betas[slot] = beta;
  }

  /** Lists the live slots' columns, kind after kind. They stay in place if all variables live. */
  void pack(Variables own, Variables read, boolean inOrder) {
    int slots = own.count;
    int length = read.count;
    if (!inOrder && room.length == 0) {
      room = new float[whole.length];
    }
    packed = inOrder ? whole : room;
    for (int kind = 0; kind < kinds; kind++) {
      for (int k = 0; k < slots; k++) {
        int from = start(own.index[k], kind);
        starts[kind * slots + k] = inOrder ? from : (kind * slots + k) * length;
      }
    }
    for (int k = 0; !inOrder && k < slots; k++) {
      int from = start(own.index[k], FIRST);
      if (kinds == 1) {
        gather(from, read.index, length, k * length);
      } else {
        gatherThree(from, read.index, length, k * length, slots * length);
      }
    }
  }

  private void gather(int from, int[] index, int length, int to) {
    for (int n = 0; n < length; n++) {
      room[to + n] = whole[from + index[n]];
    }
  }

  private void gatherThree(int from, int[] index, int length, int to, int step) {
    for (int n = 0; n < length; n++) {
      int at = from + index[n];
      room[to + n] = whole[at];
      room[to + step + n] = whole[at + height];
      room[to + 2 * step + n] = whole[at + 2 * height];
    }
  }
}
