package org.hexagondiff.ports;

import java.util.List;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Layouts;
import org.hexagondiff.model.Model;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.tensor.Names;

/** Finds the input of the second model that each input of the first stands for. */
final class InputAlignment {
  private InputAlignment() {}

  /** The second model's free inputs, in the first's order. */
  static List<ModelPort> of(Model first, Model second) {
    requireSameUse(first, second, "second");
    requireSameUse(second, first, "first");
    List<ModelPort> matched = PortAlignment.matched(first.free(), second.free(), "input");
    if (matched.size() == 1
        && first.free().size() == 1
        && Layouts.conflict(first.free().get(0).shape(), matched.get(0).shape())) {
      throw new Refusal(
          "the inputs have shapes "
              + first.free().get(0).shape()
              + " and "
              + matched.get(0).shape());
    }
    return matched;
  }

  /** An input that varies in one network must not be set against another input of the other. */
  private static void requireSameUse(Model one, Model other, String which) {
    for (ModelPort ours : one.free()) {
      for (ModelPort theirs : other.inputs()) {
        if (theirs.name().equals(ours.name()) && theirs.use() != ModelPort.Use.FREE) {
          throw new Refusal(
              ("the input "
                      + Names.quoted(ours.name())
                      + " varies in one network, but the "
                      + which)
                  + (theirs.use() == ModelPort.Use.FIXED
                      ? " holds it constant"
                      : " does not read it"));
        }
      }
    }
  }
}
