package org.hexagondiff.onnx.operator.quantised;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.hexagondiff.graph.Derivation;
import org.hexagondiff.graph.RoundingRule;
import org.hexagondiff.graph.RoundingRule.Operand;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Grid;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * An Add, Sub or Mul of dequantised codes that onnxruntime leaves in float32, and the quantiser
 * after it. Where scales are related, as in erf + 1, every other result is a tie that float32
 * decides. Its inputs are the node's, then the scale and the zero point.
 */
public record Unfused(OnnxOperator operator, String kind) implements OnnxOperator {
  public static final double LEAST_SCALE = Requantisation.LEAST_SCALE;

  /** With terms beyond so many steps, such as masks, the sum counts in real numbers. */
  private static final double MOST_STEPS = 1 << 16;

  @Override
  public Value lower(NodeCall call) {
    Value y = call.apply(operator, call.value(0), call.value(1));
    Grid grid = QLinear.output(call, y, 2);
    RoundingRule rule = y instanceof Computed ? rule(call, y, grid) : null;
    boolean plain = rule == null && y instanceof Computed;
    return QLinear.quantised(call, y, grid, plain ? QuantizeLinear.inFloat32(grid) : rule);
  }

  /** One input's float32 for each neuron of the result. */
  private interface Term {
    float at(long[][] levels, int neuron);
  }

  private @Nullable RoundingRule rule(NodeCall call, Value y, Grid grid) {
    float scale = (float) grid.steps().at(0);
    double first = largest(call.value(0));
    double second = largest(call.value(1));
    boolean multiplies = kind.equals("Mul");
    double steps = multiplies ? 0 : (first + second) / scale;
    if (!(steps <= MOST_STEPS && first + second <= 0x1p60)) {
      return null;
    }
    Derivation identity = new Derivation("float32 " + kind).with(grid.codes().toString());
    identity.with(scale, grid.zeros().at(0));
    List<Operand> operands = new ArrayList<>();
    Term a = term(call, call.value(0), y, operands, identity);
    Term b = term(call, call.value(1), y, operands, identity);
    float sign = kind.equals("Sub") ? -1 : 1;
    // Each input, the result and its quotient are rounded once.
    double excess = (steps + grid.codes().greatest - grid.codes().least + 1) * 0x1p-21;
    return new RoundingRule.OfCodes(
        identity.finish(),
        operands,
        (j, lower, upper) -> excess,
        (in, out) -> {
          for (int j = 0; j < out.length; j++) {
            float value = multiplies ? a.at(in, j) * b.at(in, j) : a.at(in, j) + sign * b.at(in, j);
            out[j] = (long) Math.rint(value / scale);
          }
        });
  }

  /** A limit on an input's size; NaN unless a runtime's float32 values of it are known. */
  private static double largest(Value x) {
    if (x instanceof Constant stored) {
      double largest = 0;
      for (int j = 0; j < stored.size(); j++) {
        largest = Math.max(largest, stored.doubt(j) == 0 ? Math.abs(stored.at(j)) : Double.NaN);
      }
      return largest;
    }
    Grid grid = ((Computed) x).grid();
    return grid == null || !grid.isUniform()
        ? Double.NaN
        : (grid.codes().greatest - grid.codes().least) * grid.steps().at(0);
  }

  private static Term term(
      NodeCall call, Value x, Value y, List<Operand> operands, Derivation identity) {
    int[] sources = Indexing.broadcast(call.budget, x.shape(), y.shape());
    identity.with(x.shape());
    if (x instanceof Constant stored) {
      identity.with(stored.values());
      return (levels, j) -> (float) stored.at(sources[j]);
    }
    Computed numbers = (Computed) x;
    float step = (float) Objects.requireNonNull(numbers.grid()).steps().at(0);
    int index = operands.size();
    identity.with("codes");
    operands.add(new Operand(numbers.tensor(), step));
    return (levels, j) -> levels[index][sources[j]] * step;
  }
}
