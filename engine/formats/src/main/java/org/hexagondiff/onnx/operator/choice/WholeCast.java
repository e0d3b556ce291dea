package org.hexagondiff.onnx.operator.choice;

import java.util.Arrays;
import java.util.BitSet;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.lowering.Hull;
import org.hexagondiff.lowering.Reals;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.operator.arithmetic.Rounding;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** Cast, also of a computed tensor to bool, and to a type of integers that holds its numbers. */
record WholeCast(OnnxOperator general) implements OnnxOperator {
  /** The most layers that are looked through between a rounding and a cast. */
  private static final int MOST_LAYERS = 64;

  @Override
  public Value lower(NodeCall call) {
    Value x = call.value(0);
    ElementType type = ElementType.of(call.attributes.integer("to"));
    if (x instanceof Computed && !type.isFloating() && type != x.type()) {
      call.attributes.irrelevant("saturate"); // It concerns the narrow floats alone.
      Reals reals = new Reals(call);
      Value numbers = reals.of(x);
      if (type == ElementType.BOOL) {
        return reals.exactly(type, reals.nonZero(x.type(), numbers));
      }
      Hull hull = Hull.of(call.graph, numbers);
      boolean fits = hull.isExact() && hull.isWithin(type.least, type.greatest);
      if (x.type().isFloating()
          && (fits || type == ElementType.INT32 || type == ElementType.INT64)) {
        return reals.exactly(type, truncated(reals, call.real(numbers), fits ? hull : null));
      }
      if (!x.type().isFloating() && hull.isWithin(type.least, type.greatest)) {
        return reals.exactly(type, numbers);
      }
    }
    return general.lower(call);
  }

  /** Where no hull shows that the numbers fit, every verdict checks that they fit an int32. */
  private static Value truncated(Reals reals, Computed x, @Nullable Hull hull) {
    if (hull != null && isWhole(reals.graph, x.tensor(), new BitSet())) {
      return x;
    }
    Computed whole = Rounding.DOWN.of(reals, x);
    if (hull == null) {
      reals.graph.requireWithin(whole.tensor(), Integer.MAX_VALUE);
      return whole;
    }
    return reals.clipped(whole, hull.with(new Hull(0, 0)));
  }

  /**
   * Whether a tensor is rounded already. Each of its numbers would lie on a jump of another
   * rounding, where no bound can tell the sides apart.
   */
  private static boolean isWhole(GraphBuilder graph, int tensor, BitSet seen) {
    Layer layer = graph.layer(tensor);
    if (seen.get(tensor)
        || (layer instanceof Layer.Quantize rounding && areWhole(rounding.steps()))
        || (layer instanceof Layer.Sum floor
            && applies(graph.layer(floor.right()), Activations.FLOOR_REST))) {
      return true;
    }
    seen.set(tensor);
    boolean keeps =
        layer instanceof Layer.Sum
            || applies(layer, Rectifier.RELU)
            || (layer instanceof Layer.Affine map
                && graph.isExact(tensor)
                && areWhole(map.weights())
                && areWhole(map.bias()));
    return keeps
        && seen.cardinality() <= MOST_LAYERS
        && Arrays.stream(layer.inputs()).allMatch(input -> isWhole(graph, input, seen));
  }

  private static boolean applies(Layer layer, Activation activation) {
    return layer instanceof Layer.Nonlinear last && last.activation().equals(activation);
  }

  private static boolean areWhole(double[] numbers) {
    return Arrays.stream(numbers).allMatch(number -> number == Math.rint(number));
  }

  @Override
  public boolean tracksDrift() {
    return general.tracksDrift();
  }
}
