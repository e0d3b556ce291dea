package org.hexagondiff.eval;

import java.util.BitSet;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.kernel.Kernels;
import org.hexagondiff.kernel.simd.Width;
import org.jspecify.annotations.Nullable;

/** A dense layer, which skips the rows of inputs that are zero. */
final class DenseEvaluator extends AffineEvaluator {
  /** Each thread may keep a copy of so many weights in float32. */
  private static final int FEW_WEIGHTS = 1 << 17;

  private final boolean afterRelu;
  private final int[] rows;
  private final double[] scratch;
  private final double[] partial = new double[Width.PADDING];
  private Float32Run.@Nullable Narrowed narrowed;

  DenseEvaluator(Layer.Dense layer, boolean exactWeights, boolean afterRelu) {
    super(layer, exactWeights);

    this.afterRelu = afterRelu;
    rows = new int[layer.inputSize()];
    scratch = new double[rows.length];
  }

  @Override
  public void forward(double[][] values, double[] out) {
    int count = gather(values[input], out.length);
    Kernels.matvec((long) count * out.length)
        .combine(layer.weights(), rows, count, out.length, scratch, out);
    Elementwise.add(layer.bias(), out);
  }

  @Override
  public void imitate(double[][] values, Float32Run run, double[] out) {
    int count = gather(values[input], out.length);
    if (narrowed == null && layer.terms() <= FEW_WEIGHTS) {
      narrowed = new Float32Run.Narrowed(layer.weights(), layer.bias(), rows.length);
    }
    float[] sums =
        narrowed == null
            ? run.sums(layer.weights(), layer.bias(), rows, scratch, count)
            : run.sums(narrowed, rows, scratch, count);
    for (int j = 0; j < out.length; j++) {
      out[j] = sums[j];
    }
  }

  /** Lists the non-zero inputs, each with its row of weights. */
  private int gather(double[] in, int size) {
    int count = 0;
    for (int i = 0; i < in.length; i++) {
      scratch[count] = in[i];
      rows[count] = i * size;
      count += Elementwise.countIfNonZero(in[i]);
    }
    return count;
  }

  @Override
  public void recall(BitSet tensors) {
    tensors.set(input);
  }

  @Override
  public void backward(double[][] values, double[] out, double[][] gradients, double softness) {
    // No gradient passes a dead ReLU, so its row is left out.
    int everyRow = softness == 0 && afterRelu ? 0 : 1;
    double[] read = values[input];
    double[] in = gradients[input];
    int count = 0;
    for (int i = 0; i < in.length; i++) {
      rows[count] = i * out.length;
      count += everyRow | Elementwise.countIfNonZero(read[i]);
    }
    Kernels.matvec((long) count * out.length)
        .dots(layer.weights(), rows, count, out.length, out, scratch, partial);
    for (int i = 0, k = 0; k < count; i++) {
      int listed = everyRow | Elementwise.countIfNonZero(read[i]);
      in[i] += listed * scratch[k];
      k += listed;
    }
  }
}
