package org.hexagondiff.onnx.operator;

import org.hexagondiff.graph.Rectifier;

/** Elementwise operators on any number of tensors. */
enum Variadic implements Operator {
  SUM,
  MAX,
  MIN;

  @Override
  public Value lower(Call call) {
    Value result = call.value(0);
    for (int i = 1; i < call.inputCount(); i++) {
      Value next = call.value(i);
      Arithmetic.requireOneType(result, next);
      result =
          this == SUM ? Arithmetic.of(call, Folding.ADD, result, next) : pick(call, result, next);
    }
    return result;
  }

  private Value pick(Call call, Value a, Value b) {
    if (a instanceof Constant && b instanceof Computed) {
      return pick(call, b, a);
    }
    int[] shape = Shapes.broadcast(a.shape(), b.shape());
    Computed x = call.real(call.broadcast(a, shape));
    int picked;
    if (b instanceof Constant limit && limit.isExact() && Clip.isModerate(limit.values())) {
      double[] limits = limit.spread(call.budget, shape).values();
      picked =
          call.graph.clip(
              call.name, x.tensor(), this == MAX ? limits : null, this == MIN ? limits : null);
    } else {
      picked = between(call, x, call.broadcast(b, shape)).tensor();
    }
    return new Computed(x.type(), shape, picked, null, x.type() == ElementType.FLOAT16);
  }

  /** {@code x + relu(y - x)} or {@code x - relu(x - y)}. */
  Computed between(Call call, Computed x, Value y) {
    Value lead = Arithmetic.of(call, Folding.SUBTRACT, this == MAX ? y : x, this == MAX ? x : y);
    Computed gain = call.activated(call.real(lead), Rectifier.RELU);
    return call.real(Arithmetic.of(call, this == MAX ? Folding.ADD : Folding.SUBTRACT, x, gain));
  }
}
