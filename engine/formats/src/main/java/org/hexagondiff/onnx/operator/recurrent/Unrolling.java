package org.hexagondiff.onnx.operator.recurrent;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Gates;
import org.hexagondiff.lowering.Recurrence;
import org.hexagondiff.lowering.RecurrentCell;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.operator.integer.DynamicQuantiser;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** Runs a cell along each sequence of a batch, and gathers the node's outputs. */
final class Unrolling {
  private final NodeCall call;
  private final boolean batchFirst;
  private final boolean remembers;
  private final boolean quantises;
  private final int steps;
  private final int batch;
  private final int directions;
  private final int size;
  private final int[] lengths;

  /** As steps by sequences by inputs. */
  private final Value x;

  /** The rows of each output, in the order of step, direction and sequence. */
  private final List<Value> history;

  private final List<Value> lastHidden = new ArrayList<>();
  private final List<Value> lastMemory = new ArrayList<>();

  Unrolling(NodeCall call, int directions, int size, boolean remembers, boolean quantises) {
    this.call = call;
    this.directions = directions;
    this.size = size;
    this.remembers = remembers;
    this.quantises = quantises;
    batchFirst = call.attributes.flag("layout", false);
    Computed given = call.real(0);
    x = stepsFirst(quantises ? DynamicQuantiser.numbers(call, given) : given);
    steps = x.shape()[0];
    batch = x.shape()[1];
    lengths = call.has(4) ? call.integers(4) : Shapes.filled(batch, steps);
    if (lengths.length != batch || Arrays.stream(lengths).anyMatch(n -> n < 1 || n > steps)) {
      throw new Refusal("sequence_lens must give each sequence a length from 1 to " + steps);
    }
    if (quantises && (batch != 1 || lengths[0] != steps)) {
      throw Attributes.disputed("the dynamic quantisation of a batch or of a padded sequence");
    }
    int rows = Shapes.size(new int[] {steps, directions, batch, size}) / size;
    history = new ArrayList<>(Collections.nCopies(rows, zeros()));
  }

  void run(int direction, RecurrentCell cell, Gates gates, boolean backwards) {
    for (int b = 0; b < batch; b++) {
      RecurrentCell.State first =
          new RecurrentCell.State(
              initial(5, direction, b), remembers ? initial(6, direction, b) : null);
      List<RecurrentCell.State> states =
          new Recurrence(call, x)
              .run(
                  b,
                  lengths[b],
                  backwards,
                  first,
                  (row, before) -> cell.step(gates, row, read(before)));
      for (int k = 0; k < lengths[b]; k++) {
        int t = backwards ? lengths[b] - 1 - k : k;
        history.set((t * directions + direction) * batch + b, orZeros(states.get(k).hidden()));
      }
      RecurrentCell.State state = states.get(lengths[b] - 1);
      lastHidden.add(orZeros(state.hidden()));
      lastMemory.add(orZeros(state.memory()));
    }
  }

  Value outputs() {
    if (call.outputCount > (remembers ? 3 : 2)) {
      throw new Refusal("it has " + call.outputCount + " outputs");
    }
    for (List<Value> last :
        List.of(lastHidden, lastMemory).subList(0, Math.max(0, call.outputCount - 1))) {
      call.addOutput(stepsFirst(call.joined(last, 0).reshaped(directions, batch, size)));
    }
    Value all = call.joined(history, 0).reshaped(steps, directions, batch, size);
    return batchFirst ? call.transposed(all, 2, 0, 1, 3) : all;
  }

  private @Nullable Value initial(int index, int direction, int sequence) {
    if (!call.has(index)) {
      return null;
    }
    Value given = call.value(index);
    int[] shape =
        batchFirst ? new int[] {batch, directions, size} : new int[] {directions, batch, size};
    Value.requireOneType(x, given);
    if (!Arrays.equals(shape, given.shape())) {
      throw Shapes.mismatch(shape, given.shape());
    }
    Value row = Recurrence.row(call, stepsFirst(given), direction, sequence);
    boolean zero =
        row instanceof Constant known && Arrays.stream(known.values()).allMatch(v -> v == 0);
    return zero ? null : row;
  }

  /** The state as the gates read it. */
  private RecurrentCell.State read(RecurrentCell.State state) {
    return quantises && state.hidden() != null
        ? new RecurrentCell.State(
            DynamicQuantiser.numbers(call, call.real(state.hidden())), state.memory())
        : state;
  }

  /** Swaps the first two axes of a tensor whose batch comes first; doing so again restores it. */
  private Value stepsFirst(Value cube) {
    return batchFirst ? call.transposed(cube, 1, 0, 2) : cube;
  }

  private Value orZeros(@Nullable Value state) {
    return state == null ? zeros() : call.real(state).typed(x.type());
  }

  private Constant zeros() {
    return new Constant(x.type(), new int[] {1, size}, call.budget.doubles(size));
  }
}
