package org.hexagondiff.onnx.operator.attention;

import java.util.Arrays;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.MatrixProducts;
import org.hexagondiff.lowering.Normalisations;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/**
 * The steps that all attention operators share, on tensors of [batch, head, token, feature]. They
 * are those of attention that is spelt out, so that a fused model pairs with its unfused twin.
 */
final class Heads {
  private Heads() {}

  /** Says whether a query may attend to a key. */
  interface Visibility {
    boolean allows(int batch, int query, int key);
  }

  /** Splits [batch, token, heads * feature]. */
  static Value split(NodeCall call, Value x, int heads) {
    requireRank(x, 3);
    int[] shape = x.shape();
    if (heads < 1 || shape[2] % heads != 0) {
      throw new Refusal(shape[2] + " features do not split into " + heads + " heads");
    }
    return call.transposed(x.reshaped(shape[0], shape[1], heads, shape[2] / heads), 0, 2, 1, 3);
  }

  static Value merged(NodeCall call, Value x) {
    int[] shape = x.shape();
    return call.transposed(x, 0, 2, 1, 3).reshaped(shape[0], shape[2], shape[1] * shape[3]);
  }

  static void requireRank(Value x, int rank) {
    if (x.rank() != rank || x.size() == 0) {
      throw new Refusal(
          "the shape "
              + Arrays.toString(x.shape())
              + " is not one of "
              + rank
              + " dimensions with elements");
    }
  }

  /** A run of the last axis. */
  static Value features(NodeCall call, Value x, int start, int count) {
    int last = Shapes.axis(-1, x.rank());
    if (start < 0 || count < 0 || (long) start + count > x.shape()[last]) {
      throw new Refusal("the shape " + Arrays.toString(x.shape()) + " has too few features");
    }
    return call.slice(x, last, start, count);
  }

  /** The scaled products of queries and keys, within plus or minus {@code cap} unless that is 0. */
  static Value scores(NodeCall call, Value queries, Value keys, double cap) {
    Value flipped = call.transposed(shared(call, keys, queries), 0, 1, 3, 2);
    Value scores =
        call.times(MatrixProducts.of(call, call.real(queries), flipped), scale(call, queries));
    if (cap == 0) {
      return scores;
    }
    if (!(cap > 0)) {
      throw Attributes.unsupported("softcap", Double.toString(cap));
    }
    Value reduced = call.over(scores, Constant.scalar(cap));
    return call.scaled(call.activated(call.real(reduced), Activations.TANH), Constant.scalar(cap));
  }

  /** A scale of 0 stands for the default too. */
  private static Constant scale(NodeCall call, Value queries) {
    double given = call.attributes.number("scale", 0);
    Constant one = Constant.scalar(1);
    Constant root = Folding.ROOT.apply(call.budget, Constant.scalar(queries.shape()[3]), one);
    return given == 0 ? Folding.DIVIDE.apply(call.budget, one, root) : Constant.scalar(given);
  }

  /** Repeats each head of keys or values for the query heads that share it. */
  private static Value shared(NodeCall call, Value x, Value queries) {
    requireRank(x, 4);
    int heads = queries.shape()[1];
    if (heads % x.shape()[1] != 0 || x.shape()[0] != queries.shape()[0]) {
      throw Shapes.mismatch(queries.shape(), x.shape());
    }
    int[] visited = call.budget.ints(heads, head -> head / (heads / x.shape()[1]));
    return call.along(x, 1, visited);
  }

  static Value biased(NodeCall call, Value scores, Value bias) {
    Shapes.requireBroadcast(bias.shape(), scores.shape());
    return call.plus(scores, bias);
  }

  /** Adds {@code penalty} to the scores that are not allowed. */
  static Value masked(NodeCall call, Value scores, double penalty, Visibility visibility) {
    int[] shape = Shapes.with(scores.shape(), 1, 1);
    double[] mask =
        call.budget.doubles(
            Shapes.size(shape),
            j ->
                visibility.allows(j / shape[3] / shape[2], j / shape[3] % shape[2], j % shape[3])
                    ? 0
                    : penalty);
    return biased(call, scores, new Constant(scores.type(), shape, mask));
  }

  /** Hides the keys after each query, which stands {@code offset} places into the keys. */
  static Value causal(NodeCall call, Value scores, int offset) {
    return masked(
        call, scores, Double.NEGATIVE_INFINITY, (batch, query, key) -> key <= query + offset);
  }

  static Computed weights(NodeCall call, Value scores) {
    return Normalisations.softmax(call, call.real(scores), 3);
  }

  static Value mixed(NodeCall call, Value weights, Value values) {
    return MatrixProducts.of(call, weights, shared(call, values, weights));
  }
}
