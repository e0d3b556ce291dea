package org.hexagondiff.pair;

import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.hexagondiff.diff.Counterparts;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.LayerParts;
import org.jspecify.annotations.Nullable;

/**
 * Makes twins of the layers that line up once normalisations are folded and layouts undone, in time
 * that follows the weights. It leaves out those behind weights that are no near copies, since their
 * channels may be in any order.
 */
final class StructurePairing {
  private StructurePairing() {}

  static void pair(Graph first, Graph second, Union union, TwinOrder order, BooleanSupplier stop) {
    boolean[] alike = new boolean[first.nodes().size()];
    alike[0] = true;
    for (Counterparts layers : Counterparts.of(first, second, stop)) {
      if (stop.getAsBoolean()) {
        return;
      }
      alike[layers.first()] = areAlike(layers, first, second, alike);
      int a = union.first().tensors()[layers.first()];
      int b = union.second().tensors()[layers.second()];
      if (alike[layers.first()] && suit(layers, union, a, b) && order.allows(a, b)) {
        if (layers.areCrossed()) {
          union.exchangeOperands(b);
        }
        order.join(a, b, inverse(layers.order(), union.layer(a).size()));
      }
    }
  }

  /** Whether each neuron computes nearly what its counterpart does. */
  private static boolean areAlike(Counterparts layers, Graph first, Graph second, boolean[] alike) {
    double[] gains = layers.gains(false);
    if (gains != null) {
      return NearCopies.areScaled(
          (Layer.Affine) first.layer(layers.first()),
          gains,
          (Layer.Affine) second.layer(layers.second()),
          Objects.requireNonNull(layers.gains(true)),
          layers.order());
    }
    boolean all = layers.areWiredAlike();
    for (int source : layers.sources()) {
      all &= alike[source];
    }
    return all;
  }

  /** Whether two tensors of the union may be a {@link Twin} in this way. */
  private static boolean suit(Counterparts layers, Union union, int a, int b) {
    return a >= 0
        && b >= 0
        && union.pairableInFirst(a)
        && union.pairableInSecond(b)
        && Sameness.sameShape(union.layer(a), union.layer(b))
        && (LayerParts.of(union.layer(a)).role() != LayerParts.Role.JOINT
            || (layers.order() == null && !layers.areCrossed()));
  }

  private static int[] inverse(int @Nullable [] order, int size) {
    int[] inverse = Channels.identity(size);
    for (int j = 0; order != null && j < size; j++) {
      inverse[order[j]] = j;
    }
    return inverse;
  }
}
