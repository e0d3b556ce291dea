package org.hexagondiff.onnx.operator.arithmetic;

import org.hexagondiff.lowering.Extremum;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Value;

/** Elementwise operators on any number of tensors. */
public enum Variadic implements OnnxOperator {
  SUM,
  MEAN,
  MAX,
  MIN;

  @Override
  public Value lower(NodeCall call) {
    Value result = call.value(0);
    for (int i = 1; i < call.inputCount(); i++) {
      Value next = call.value(i);
      Value.requireOneType(result, next);
      result =
          this == MAX || this == MIN
              ? (this == MAX ? Extremum.MAX : Extremum.MIN).of(call, result, next)
              : call.plus(result, next);
    }
    return this == MEAN ? call.over(result, Constant.scalar(call.inputCount())) : result;
  }
}
