package org.hexagondiff;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.model.ModelPort;

/**
 * One number of a model's input or output.
 *
 * @param flat its place in the network's flat array
 * @param tensor the name of the input or output that holds it
 * @param index its place along each axis of that tensor
 */
public record Element(int flat, String tensor, List<Integer> index) {
  /** A model that returns only a label has no port for the scores that stand in for it. */
  static Element of(List<ModelPort> ports, int flat) {
    int rest = flat;
    for (ModelPort port : ports) {
      if (rest < port.size()) {
        List<Integer> index = new ArrayList<>(port.shape());
        for (int axis = index.size() - 1; axis >= 0; axis--) {
          int length = index.get(axis);
          index.set(axis, rest % length);
          rest /= length;
        }
        return new Element(flat, port.name(), List.copyOf(index));
      }
      rest -= port.size();
    }
    return new Element(flat, "score", List.of(flat));
  }

  /** Returns it as NumPy would index it, such as {@code logits[0, 7]}. */
  @Override
  public String toString() {
    return index.isEmpty() ? tensor : tensor + index;
  }
}
