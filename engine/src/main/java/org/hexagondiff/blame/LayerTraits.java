package org.hexagondiff.blame;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntUnaryOperator;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;

/** What blame needs to know of a layer. */
@SuppressWarnings("ArrayRecordComponent")
sealed interface LayerTraits {
  /**
   * A layer with weights.
   *
   * @param geometry equal for layers whose numbers can be exchanged
   * @param biasOf the index of the bias to which a weight's term is added
   * @param with the same layer with other weights and another bias
   * @param scales whether each neuron reads the one in its own place, and no other
   */
  record Weighted(
      Object geometry,
      double[] weights,
      double[] bias,
      IntUnaryOperator biasOf,
      BiFunction<double[], double[], Layer> with,
      boolean scales,
      boolean sparse)
      implements LayerTraits {}

  /** A rounding to the multiples of these steps, or with none to float16. */
  record Rounds(double[] steps) implements LayerTraits {}

  /** Any other layer. */
  record Plain(boolean relu) implements LayerTraits {}

  static LayerTraits of(Layer layer) {
    return layer.accept(
        new Layer.Visitor<LayerTraits>() {
          @Override
          public LayerTraits dense(Layer.Dense dense) {
            return new Weighted(
                List.of(dense.inputSize(), dense.size()),
                dense.weights(),
                dense.bias(),
                k -> k % dense.size(),
                (weights, bias) -> new Layer.Dense(dense.input(), weights, bias),
                false,
                false);
          }

          @Override
          public LayerTraits convolution(Layer.Convolution conv) {
            return new Weighted(
                conv.window(),
                conv.weights(),
                conv.bias(),
                k -> k % conv.bias().length,
                (weights, bias) ->
                    new Layer.Convolution(conv.input(), conv.window(), weights, bias),
                false,
                false);
          }

          @Override
          public LayerTraits sparse(Layer.Sparse sparse) {
            int[] starts = sparse.starts();
            int[] columns = sparse.columns();
            int[] rows = new int[columns.length];
            boolean scales = columns.length == sparse.size();
            for (int j = 0; j < sparse.size(); j++) {
              Arrays.fill(rows, starts[j], starts[j + 1], j);
              scales = scales && starts[j] == j && columns[j] == j;
            }
            return new Weighted(
                List.of(IntBuffer.wrap(starts), IntBuffer.wrap(columns)),
                sparse.weights(),
                sparse.bias(),
                k -> rows[k],
                (weights, bias) -> new Layer.Sparse(sparse.input(), starts, columns, weights, bias),
                scales,
                true);
          }

          @Override
          public LayerTraits quantize(Layer.Quantize quantize) {
            return new Rounds(quantize.steps());
          }

          @Override
          public LayerTraits half(Layer.Half half) {
            return new Rounds(new double[0]);
          }

          @Override
          public LayerTraits nonlinear(Layer.Nonlinear nonlinear) {
            return new Plain(nonlinear.activation().equals(Rectifier.RELU));
          }

          @Override
          public LayerTraits input(Layer.Input input) {
            return new Plain(false);
          }

          @Override
          public LayerTraits sum(Layer.Sum sum) {
            return new Plain(false);
          }

          @Override
          public LayerTraits product(Layer.Product product) {
            return new Plain(false);
          }

          @Override
          public LayerTraits softmax(Layer.Softmax softmax) {
            return new Plain(false);
          }
        });
  }
}
