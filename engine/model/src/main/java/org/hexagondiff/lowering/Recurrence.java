package org.hexagondiff.lowering;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.lowering.RecurrentCell.State;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.Value;

/**
 * The time loop of a recurrent layer.
 *
 * @param x as steps by sequences by inputs
 */
public record Recurrence(NodeBuilder node, Value x) {
  /** What a layer makes of one row of inputs. */
  public interface Step {
    State next(Value input, State before);
  }

  /** Runs along the first steps of one sequence, and returns the states in the order of the run. */
  public List<State> run(int sequence, int length, boolean backwards, State initial, Step step) {
    List<State> states = new ArrayList<>();
    State state = initial;
    for (int k = 0; k < length; k++) {
      state = step.next(row(node, x, backwards ? length - 1 - k : k, sequence), state);
      states.add(state);
    }
    return states;
  }

  /** One row of a tensor of three axes, as a matrix. */
  public static Value row(NodeBuilder node, Value cube, int first, int second) {
    Indexing row =
        new Indexing(node.budget, cube.shape()).walk(0, first, 1, 1).walk(1, second, 1, 1);
    return node.rearranged(cube, row).reshaped(1, cube.shape()[2]);
  }
}
