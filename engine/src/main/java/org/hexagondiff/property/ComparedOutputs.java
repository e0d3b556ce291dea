package org.hexagondiff.property;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Layouts;
import org.hexagondiff.model.Model;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.tensor.Names;

/** Checks that two models' outputs, once aligned, can be compared value by value. */
public final class ComparedOutputs {
  private ComparedOutputs() {}

  /** Refuses unless a distance covers every float output, each against its certain counterpart. */
  static void require(Model first, Model second) {
    requireAllFloats(first, "first");
    requireAllFloats(second, "second");
    List<ModelPort> ours = first.compared();
    List<ModelPort> theirs = second.compared();
    if (ours.size() != theirs.size()) {
      throw unmatched(ours, theirs);
    }
    Set<Integer> renamedSizes = new HashSet<>();
    for (int k = 0; k < ours.size(); k++) {
      ModelPort port = ours.get(k);
      boolean named = ModelPort.stem(port.name()).equals(ModelPort.stem(theirs.get(k).name()));
      if (!named && !renamedSizes.add(port.size())) {
        throw unmatched(ours, theirs);
      }
      requireAlike(port, theirs.get(k));
    }
  }

  public static void requireNumbers(Model model, String which) {
    if (model.compared().isEmpty()) {
      throw new Refusal(
          "the " + which + " network's output is a label; ask about the class",
          Refusal.Needs.TOP_1);
    }
  }

  private static void requireAllFloats(Model model, String which) {
    requireNumbers(model, which);
    for (ModelPort port : model.outputs()) {
      if (port.use() == ModelPort.Use.LABEL && port.type().contains("float")) {
        throw new Refusal(
            ("the " + which + " network's float output " + Names.quoted(port.name()))
                + " follows from its class, and no distance is bounded there; choose another output",
            Refusal.Needs.OUTPUT);
      }
    }
  }

  private static Refusal unmatched(List<ModelPort> ours, List<ModelPort> theirs) {
    return new Refusal(
        ("neither names nor sizes tell which of the outputs " + names(ours))
            + (" is which of "
                + names(theirs)
                + "; name them alike, or choose one of each network"),
        Refusal.Needs.OUTPUT);
  }

  private static String names(List<ModelPort> ports) {
    return Names.list(ports.stream().map(ModelPort::name).toList(), 8);
  }

  private static void requireAlike(ModelPort ours, ModelPort theirs) {
    if (Layouts.conflict(ours.shape(), theirs.shape())) {
      throw new Refusal(
          ("the output " + Names.quoted(ours.name()) + " has the shape " + ours.shape())
              + (" in the first network, but " + theirs.shape() + " in the second;")
              + " give both one layout");
    }
    if (!ours.keys().isEmpty() && !theirs.keys().isEmpty() && !ours.keys().equals(theirs.keys())) {
      throw new Refusal(
          ("the output " + Names.quoted(ours.name()) + " lists the classes ")
              + (Names.list(ours.keys(), 4) + " in the first network, but ")
              + (Names.list(theirs.keys(), 4) + " in the second"));
    }
  }
}
