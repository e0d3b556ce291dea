package org.hexagondiff.ports;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Choices;
import org.hexagondiff.model.DynamicAxis;
import org.hexagondiff.model.Model;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.tensor.Names;

/** What was chosen for the user about a pair's inputs, which every verdict on the pair states. */
public final class InputNotes {
  private static final int SHOWN = 8;

  private InputNotes() {}

  /** Returns the notes, and refuses a choice that is about an input of neither model. */
  public static List<String> of(Model first, Choices ours, Model second, Choices theirs) {
    Set<String> notes = new LinkedHashSet<>();
    Set<String> sizes = new LinkedHashSet<>();
    addSizes(first, sizes);
    addSizes(second, sizes);
    if (!sizes.isEmpty()) {
      notes.add(
          "The verdict is only for these sizes of dynamic axes: " + String.join(", ", sizes) + ".");
    }
    addChoices(first, ours, second, "first", notes);
    addChoices(second, theirs, first, "second", notes);
    if ((ours.varied() == null) != (theirs.varied() == null)) {
      throw new Refusal("an inner tensor is varied in one network, but not in the other");
    }
    String varied = ours.varied();
    if (varied != null) {
      notes.add(
          "The region is a move of the tensor "
              + Names.quoted(varied)
              + ": each network computes that tensor from the sample, and the same move is added in both.");
    }
    List<ModelPort> free = first.free();
    if (Math.max(free.size(), second.free().size()) > 1
        && InputAlignment.byName(free, second.free()).isEmpty()) {
      notes.add(
          ("The inputs correspond by position: "
                  + Names.list(ModelPort.names(free), SHOWN)
                  + " to ")
              + (Names.list(ModelPort.names(second.free()), SHOWN) + "."));
    }
    return List.copyOf(notes);
  }

  private static void addSizes(Model model, Set<String> sizes) {
    for (ModelPort port : model.inputs()) {
      for (DynamicAxis axis : port.dynamic()) {
        if (axis.source() != DynamicAxis.Source.STATED
            && axis.source() != DynamicAxis.Source.COUNTERPART) {
          String name =
              axis.name().isEmpty()
                  ? "axis " + axis.index() + " of " + Names.quoted(port.name())
                  : Names.quoted(axis.name());
          sizes.add(name + " = " + port.shape().get(axis.index()));
        }
      }
    }
  }

  private static void addChoices(
      Model model, Choices choices, Model other, String which, Set<String> notes) {
    for (String name : choices.inputs()) {
      boolean here = ModelPort.names(model.inputs()).contains(name);
      boolean there = ModelPort.names(other.inputs()).contains(name);
      if (!here && !there) {
        throw new Refusal(
            ("neither network has an input named " + Names.quoted(name) + "; the " + which)
                + (" has " + Names.list(ModelPort.names(model.inputs()), SHOWN)));
      }
      Choices.Fixed fixed = choices.fixed().get(name);
      if (fixed != null && here) {
        notes.addAll(fixed.notes());
        if (!there) {
          notes.add(
              "Only the " + which + " network has the fixed input " + Names.quoted(name) + ".");
        }
      }
    }
  }
}
