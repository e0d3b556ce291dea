package org.hexagondiff.onnx.operator.recurrent;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.hexagondiff.lowering.Gates;
import org.hexagondiff.lowering.RecurrentCell;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.call.OperatorTable;
import org.hexagondiff.onnx.operator.integer.Saturation;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** A recurrent layer: its inputs and attributes, read into a cell for each direction. */
public enum RecurrentOperators implements OnnxOperator {
  RNN(1, "Tanh"),
  GRU(3, "Sigmoid Tanh"),
  LSTM(4, "Sigmoid Tanh Tanh"),

  /** An LSTM with 8-bit weights, which quantises what they read. */
  DYNAMIC_LSTM(4, "Sigmoid Tanh Tanh");

  private static final int LENGTHS = 4;
  private static final int PEEPHOLES = 7;

  private final int gates;
  private final String functions;

  RecurrentOperators(int gates, String functions) {
    this.gates = gates;
    this.functions = functions;
  }

  public static void addTo(OperatorTable table) {
    table.put("RNN", RNN);
    table.put("GRU", GRU);
    table.put("LSTM", LSTM);
    table.putRuntime("DynamicQuantizeLSTM", DYNAMIC_LSTM);
  }

  @Override
  public @Nullable String objection(Set<Integer> varying) {
    if (varying.contains(LENGTHS)) {
      return "with computed lengths";
    }
    return Set.of(0, 5, 6).containsAll(varying) ? null : "with computed weights";
  }

  @Override
  public Value lower(NodeCall call) {
    String direction = call.attributes.text("direction", "forward");
    if (!List.of("forward", "reverse", "bidirectional").contains(direction)) {
      throw Attributes.unsupported("direction", direction);
    }
    int directions = direction.equals("bidirectional") ? 2 : 1;
    Value recurrence = call.value(2);
    if (recurrence.rank() != 3 || call.value(0).rank() != 3 || call.value(0).size() == 0) {
      throw Shapes.mismatch(call.value(0).shape(), recurrence.shape());
    }
    int size =
        call.attributes.integer("hidden_size", recurrence.shape()[this == DYNAMIC_LSTM ? 1 : 2]);
    if (size < 1 || size > recurrence.size()) {
      throw Attributes.unsupported("hidden_size", Integer.toString(size));
    }
    double clip = call.attributes.number("clip", Float.POSITIVE_INFINITY);
    if (clip <= 0) {
      throw Attributes.unsupported("clip", Double.toString(clip));
    }
    List<String> usual = List.of(functions.split(" ", -1));
    List<GateFunction> all = GateFunction.read(call.attributes, usual, directions);

    Unrolling unrolling = new Unrolling(call, directions, size, gates == 4, this == DYNAMIC_LSTM);
    for (int d = 0; d < directions; d++) {
      Constant bias =
          call.has(3)
              ? ofDirection(call, 3, d, directions, 1, 2 * gates * size)
              : Constant.scalar(0).broadcast(call.budget, new int[] {1, 2 * gates * size});
      Gates weights =
          new Gates(
              call,
              size,
              matrix(call, 1, d, directions, call.value(0).shape()[2], gates * size),
              matrix(call, 2, d, directions, size, gates * size),
              bias,
              all.subList(d * usual.size(), (d + 1) * usual.size()),
              clip);
      unrolling.run(
          d, cell(call, d, directions, size), weights, d == 1 || direction.equals("reverse"));
    }
    return unrolling.outputs();
  }

  private RecurrentCell cell(NodeCall call, int d, int directions, int size) {
    return switch (this) {
      case RNN -> new RecurrentCell.Plain();
      case GRU -> new RecurrentCell.Gru(call.attributes.flag("linear_before_reset", false));
      case LSTM, DYNAMIC_LSTM ->
          new RecurrentCell.Lstm(
              call.has(PEEPHOLES) ? ofDirection(call, PEEPHOLES, d, directions, 1, 3 * size) : null,
              call.attributes.flag("input_forget", false));
    };
  }

  /** One direction's weights, as inputs by outputs. */
  private Constant matrix(
      NodeCall call, int index, int d, int directions, int inputs, int outputs) {
    if (this != DYNAMIC_LSTM) {
      return (Constant)
          call.transposed(ofDirection(call, index, d, directions, outputs, inputs), 1, 0);
    }
    int scale = 6 + 2 * index;
    int count = call.value(scale).rank() == 1 ? 1 : outputs;
    Constant codes =
        ofDirection(call, index, d, directions, inputs, outputs).typed(ElementType.FLOAT64);
    if (Saturation.concerns(ElementType.UINT8, call.value(index).type())
        && Saturation.ofRows(call, codes, 1, inputs).isPossible()) {
      Saturation.refuse(call);
    }
    Constant zeros = ofDirection(call, scale + 1, d, directions, 1, count);
    Constant centred = Folding.SUBTRACT.apply(call.budget, codes, zeros.typed(ElementType.FLOAT64));
    return Folding.MULTIPLY.apply(
        call.budget, centred, ofDirection(call, scale, d, directions, 1, count));
  }

  /** The matrix that one direction has in an input. A single row or number has fewer axes there. */
  private static Constant ofDirection(
      NodeCall call, int index, int d, int directions, int rows, int columns) {
    Constant all = call.constant(index);
    int[] full = {directions, rows, columns};
    if (all.size() != Shapes.size(full)
        || all.rank() == 0
        || all.shape()[0] != directions
        || (all.rank() > 2 ? !Arrays.equals(all.shape(), full) : rows != 1)) {
      throw Shapes.mismatch(full, all.shape());
    }
    return (Constant) call.slice(all.reshaped(full), 0, d, 1).reshaped(rows, columns);
  }
}
