package org.hexagondiff.ports;

import java.util.ArrayList;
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
    List<ModelPort> ours = first.free();
    List<ModelPort> theirs = byName(ours, second.free());
    if (theirs.isEmpty()) {
      theirs = second.free();
      requireSamePlaces(first, second);
    }
    // One flat input may stand for several.
    if (ours.size() != theirs.size() && Math.min(ours.size(), theirs.size()) == 1) {
      ModelPort whole = (ours.size() == 1 ? ours : theirs).get(0);
      if (Layouts.squeeze(whole.shape()).size() <= 1) {
        return theirs;
      }
    }
    boolean fit = ours.size() == theirs.size();
    for (int k = 0; fit && k < ours.size(); k++) {
      int namesake = find(ours, theirs.get(k).name());
      fit =
          (ours.size() == 1 || ours.get(k).size() == theirs.get(k).size())
              && (namesake < 0 || namesake == k);
      if (fit
          && ours.get(k).size() == theirs.get(k).size()
          && Layouts.conflict(ours.get(k).shape(), theirs.get(k).shape())) {
        throw new Refusal(
            ("the inputs " + text(List.of(ours.get(k))) + " and " + text(List.of(theirs.get(k))))
                + " have different layouts; put a Transpose in front of one model, so that both"
                + " take the same array");
      }
    }
    if (!fit) {
      throw mismatch(ours, theirs);
    }
    return theirs;
  }

  /** Their inputs in our order, or none unless each of ours has a namesake of its own. */
  static List<ModelPort> byName(List<ModelPort> ours, List<ModelPort> theirs) {
    List<ModelPort> left = new ArrayList<>(theirs);
    List<ModelPort> matched = new ArrayList<>();
    for (ModelPort port : ours) {
      int namesake = find(left, port.name());
      if (namesake < 0) {
        return List.of();
      }
      matched.add(left.remove(namesake));
    }
    return left.isEmpty() ? matched : List.of();
  }

  /** The place of the port of that name, or else of one whose name has the same stem, or -1. */
  static int find(List<ModelPort> ports, String name) {
    int alike = -1;
    for (int k = 0; k < ports.size(); k++) {
      if (ports.get(k).name().equals(name)) {
        return k;
      }
      alike = ModelPort.stem(ports.get(k).name()).equals(ModelPort.stem(name)) ? k : alike;
    }
    return alike;
  }

  /** An input that varies in one network must not be set against another input of the other. */
  private static void requireSameUse(Model one, Model other, String which) {
    for (ModelPort ours : one.free()) {
      int namesake = find(other.inputs(), ours.name());
      ModelPort.Use use = namesake < 0 ? ours.use() : other.inputs().get(namesake).use();
      if (use != ModelPort.Use.FREE) {
        throw new Refusal(
            ("the input " + Names.quoted(ours.name()) + " varies in one network, but the " + which)
                + (use == ModelPort.Use.FIXED ? " holds it constant" : " does not read it"));
      }
    }
  }

  /** Where places are all there is to go by, inputs that are not read keep theirs. */
  private static void requireSamePlaces(Model first, Model second) {
    List<Integer> ours = freePlaces(first);
    List<Integer> theirs = freePlaces(second);
    boolean allFree =
        ours.size() == first.inputs().size() || theirs.size() == second.inputs().size();
    if (!allFree && !ours.equals(theirs)) {
      throw mismatch(first.inputs(), second.inputs());
    }
  }

  /** The places of the free inputs among those that the user did not fix. */
  private static List<Integer> freePlaces(Model model) {
    List<Integer> places = new ArrayList<>();
    int place = 0;
    for (ModelPort port : model.inputs()) {
      if (port.use() == ModelPort.Use.FREE) {
        places.add(place);
      }
      place += port.use() == ModelPort.Use.FIXED ? 0 : 1;
    }
    return places;
  }

  private static Refusal mismatch(List<ModelPort> ours, List<ModelPort> theirs) {
    return new Refusal(
        "the networks' inputs do not correspond: the first has "
            + (text(ours) + ", and the second " + text(theirs)));
  }

  static String text(List<ModelPort> ports) {
    List<String> texts = new ArrayList<>();
    for (ModelPort port : ports) {
      String unread = port.use() == ModelPort.Use.UNUSED ? " (not read)" : "";
      texts.add(Names.quoted(port.name()) + " " + port.shape() + unread);
    }
    return String.join(", ", texts);
  }
}
