package org.hexagondiff.tflite;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.DynamicRounding;
import org.hexagondiff.lowering.Gates;
import org.hexagondiff.lowering.Recurrence;
import org.hexagondiff.lowering.RecurrentCell;
import org.hexagondiff.lowering.RecurrentCell.State;
import org.hexagondiff.lowering.litert.Clamp;
import org.hexagondiff.lowering.litert.IntegerLstm;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** UNIDIRECTIONAL_SEQUENCE_LSTM, as Keras's LSTM is written, from a state of zeros. */
final class FusedLstm {
  /** Where the inputs of each kind start. Weights and biases come in fours, one for each gate. */
  private static final int FROM_INPUT = 1;

  private static final int FROM_STATE = 5;
  private static final int PEEPHOLES = 9;
  private static final int BIASES = 12;
  private static final int PROJECTION = 16;
  private static final int HIDDEN = 18;
  private static final int MEMORY = 19;
  private static final int NORMALISATION = 20;

  /** The file's gates are input, forget, candidate and output. A cell has them in this order. */
  private static final int[] ORDER = {0, 3, 1, 2};

  private static final int TANH = 4;

  private final OperatorCall call;
  private final int steps;
  private final int features;
  private final int size;
  private final float clip;

  private FusedLstm(OperatorCall call, int steps, int features) {
    this.call = call;
    this.steps = steps;
    this.features = features;
    size = call.constant(BIASES + 1).size();
    clip = call.options.number(1);
    if (size == 0 || !(clip >= 0)) {
      throw new Refusal("it has no neurons, or the cell_clip " + clip);
    }
  }

  /** The option proj_clip is only for a projection. */
  static void lower(OperatorCall call) {
    refuseAny(call, PEEPHOLES, BIASES, "peepholes");
    refuseAny(call, PROJECTION, HIDDEN, "a projection");
    refuseAny(call, NORMALISATION, call.inputCount(), "layer normalisation");
    if (!call.has(FROM_INPUT)) {
      throw new Refusal("an LSTM without an input gate is not supported");
    }
    if (call.options.choice(0) != TANH) {
      throw OperatorCall.unsupported("fused_activation_function", call.options.choice(0));
    }
    OperatorCall.requireUnset("diagonal_recurrent_tensors", call.options.choice(5));
    Value given = call.real(0);
    if (given.rank() != 3) {
      throw call.input(0).refusal("is no batch of sequences");
    }
    boolean timeFirst = call.options.flag(3);
    Value x = timeFirst ? given : call.transposed(given, 1, 0, 2);
    int batch = x.shape()[1];
    FusedLstm lstm = new FusedLstm(call, x.shape()[0], x.shape()[2]);
    for (int state : new int[] {HIDDEN, MEMORY}) {
      if (Shapes.size(call.input(state).shape()) != (long) batch * lstm.size) {
        throw call.input(state).refusal("is no state for " + batch + " sequences");
      }
      call.lowering.claimState(call.operator.inputs()[state]);
    }
    Recurrence.Step step = call.isQuantised() ? lstm.integerStep() : lstm.floatStep();
    List<Value> rows = new ArrayList<>();
    for (int b = 0; b < batch; b++) {
      for (State state :
          new Recurrence(call, x).run(b, lstm.steps, false, new State(null, null), step)) {
        rows.add(Objects.requireNonNull(state.hidden()));
      }
    }
    Value all = call.joined(rows, 0).reshaped(batch, lstm.steps, lstm.size);
    call.give(timeFirst ? call.transposed(all, 1, 0, 2) : all);
  }

  private static void refuseAny(OperatorCall call, int from, int to, String what) {
    for (int input = from; input < to; input++) {
      if (call.has(input)) {
        throw new Refusal("an LSTM with " + what + " is not supported");
      }
    }
  }

  /** The four gates' tensors of one kind, joined along their first axis. */
  private Constant stacked(int first, ElementType type, int... shape) {
    List<Value> parts = new ArrayList<>();
    for (int gate : ORDER) {
      call.input(first + gate).require(type);
      if (!Arrays.equals(shape, call.constant(first + gate).shape())) {
        throw Shapes.mismatch(shape, call.constant(first + gate).shape());
      }
      parts.add(call.constant(first + gate));
    }
    return (Constant) call.joined(parts, 0);
  }

  private Recurrence.Step floatStep() {
    call.require(ElementType.FLOAT32, 0, HIDDEN, MEMORY);
    boolean dynamic = call.input(FROM_INPUT).isQuantised();
    Constant input =
        dynamic
            ? weights(FROM_INPUT, features, null).numbers()
            : stacked(FROM_INPUT, ElementType.FLOAT32, size, features);
    Constant state =
        dynamic
            ? weights(FROM_STATE, size, null).numbers()
            : stacked(FROM_STATE, ElementType.FLOAT32, size, size);
    Constant bias = stacked(BIASES, ElementType.FLOAT32, size);
    int[] beforeZeros = call.budget.ints(8L * size, j -> j < 4 * size ? j : -1);
    Gates.Function logistic = (node, x) -> node.activated(node.real(x), Activations.SIGMOID);
    Gates.Function tanh = (node, x) -> node.activated(node.real(x), Activations.TANH);
    Gates gates =
        new Gates(
            call,
            size,
            (Constant) call.transposed(input, 1, 0),
            (Constant) call.transposed(state, 1, 0),
            bias.selected(call.budget, new int[] {1, 8 * size}, beforeZeros),
            List.of(logistic, tanh, tanh),
            Double.POSITIVE_INFINITY);
    // The memory grows by less than 1 a step.
    RecurrentCell cell =
        new RecurrentCell.Lstm(
            null, false, clip > 0 && steps > clip ? clip : Double.POSITIVE_INFINITY);
    if (!dynamic) {
      return (x, before) -> cell.step(gates, x, before);
    }
    call.refuseOn(Backend.MICRO, "misreads the 8-bit weights of an LSTM with float inputs");
    DynamicRounding rounding =
        call.options.flag(4) ? DynamicRounding.SPANNING : DynamicRounding.CENTRED;
    return (x, before) -> {
      Value hidden =
          before.hidden() == null ? null : rounding.of(call, call.real(before.hidden()), 1);
      return cell.step(
          gates, rounding.of(call, call.real(x), 1), new State(hidden, before.memory()));
    };
  }

  private IntegerLstm.Weights weights(int first, int columns, @Nullable Constant bias) {
    Constant numbers = stacked(first, ElementType.INT8, size, columns);
    float[] scales = new float[4 * size];
    for (int k = 0; k < ORDER.length; k++) {
      StoredTensor gate = call.input(first + ORDER[k]);
      gate.weightScales(1, ElementType.INT8);
      Arrays.fill(scales, k * size, (k + 1) * size, gate.codes().scale());
    }
    return new IntegerLstm.Weights(numbers, scales, bias);
  }

  private Recurrence.Step integerStep() {
    call.require(ElementType.INT8, 0, HIDDEN);
    call.input(MEMORY).require(ElementType.INT16);
    int[] inner = call.operator.intermediates();
    if (inner.length != 5
        || !call.input(HIDDEN).isCodedLike(call.output())
        || !call.lowering.tensor(inner[4]).isCodedLike(call.output())) {
      throw new Refusal(
          "only an LSTM with 16-bit gates, whose state is coded as its output, is supported");
    }
    return new IntegerLstm(
        call.integer(Clamp.NONE),
        call.input(0).codes(),
        weights(FROM_INPUT, features, stacked(BIASES, ElementType.INT32, size)),
        weights(FROM_STATE, size, null),
        call.input(MEMORY).codes(),
        clip);
  }
}
