package org.hexagondiff.onnx.operator.choice;

import org.hexagondiff.lowering.Hull;
import org.hexagondiff.lowering.Reals;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Value;

/** Cast, also of a computed tensor to bool, and of computed integers to a type that holds them. */
record WholeCast(OnnxOperator general) implements OnnxOperator {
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
      if (!x.type().isFloating()
          && Hull.of(call.graph, numbers).isWithin(type.least, type.greatest)) {
        return reals.exactly(type, numbers);
      }
    }
    return general.lower(call);
  }

  @Override
  public boolean tracksDrift() {
    return general.tracksDrift();
  }
}
