package org.hexagondiff.property;

import java.util.List;
import java.util.OptionalInt;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Head;
import org.hexagondiff.model.Model;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.tensor.Names;

/** Finds the axis of a model's scores that holds the classes, and never guesses it. */
final class ClassAxis {
  private ClassAxis() {}

  /** The axis asked for; else what the model's last nodes or its shapes tell. */
  static int of(Model model, Head.Classes head, OptionalInt asked) {
    List<Integer> shape = head.shape();
    if (head.rankings().isEmpty()) {
      throw new Refusal(
          "it picks among a single score, so its class never changes; compare that score",
          Refusal.Needs.EPSILON);
    }
    if (asked.isPresent()) {
      return checked(head, asked.getAsInt());
    }
    if (head.axis().isPresent()) {
      return head.axis().getAsInt();
    }
    if (shape.size() == 2 && head.rankings().size() == 2 && isShared(model, shape, 0)) {
      return 1;
    }
    int only = head.rankings().keySet().iterator().next();
    // A batch or a sequence with one score in each row looks like one row of scores.
    boolean single =
        (only == 0 || (only == 1 && shape.size() == 3)) && isShared(model, shape, only);
    if (head.rankings().size() > 1 || single) {
      throw new Refusal(
          "the shape "
              + shape
              + " of its scores does not tell which axis holds the classes; name it",
          Refusal.Needs.CLASS_AXIS);
    }
    return only;
  }

  /** Whether an input has the same axes up to this one, and more values after them. */
  private static boolean isShared(Model model, List<Integer> shape, int axis) {
    for (ModelPort input : model.free()) {
      if (input.size() > shape.get(axis)
          && input.shape().size() > axis
          && input.shape().subList(0, axis + 1).equals(shape.subList(0, axis + 1))) {
        return true;
      }
    }
    return false;
  }

  private static int checked(Head.Classes head, int asked) {
    List<Integer> shape = head.shape();
    int axis = asked < 0 ? asked + shape.size() : asked;
    if (axis < 0 || axis >= shape.size()) {
      throw new Refusal("its scores have the shape " + shape + ", which has no axis " + asked);
    }
    if (shape.get(axis) == 1) {
      throw new Refusal(
          ("its scores have the shape " + shape + ", with a single score along axis " + asked)
              + ", so no class ever changes; compare the scores",
          Refusal.Needs.EPSILON);
    }
    if (!head.rankings().containsKey(axis)) {
      throw new Refusal(
          (Names.quoted(head.output()) + " has its classes along axis " + head.axis().orElseThrow())
              + (" of the scores, not along axis " + asked));
    }
    return axis;
  }
}
