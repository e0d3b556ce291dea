package org.hexagondiff.diff;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.hexagondiff.diff.Finding.Doubt;
import org.hexagondiff.diff.Finding.Kind;
import org.hexagondiff.model.Outline;
import org.hexagondiff.model.Outline.Written;
import org.hexagondiff.tensor.Names;

/**
 * What differs between nodes of one name, as the files have them. Folding blurs where a wire or an
 * epsilon changed, and this tells it again. Names prove nothing, so no verdict rests on it.
 */
final class Edits {
  /** If more than one in so many namesakes differ, the names were given by chance. */
  private static final int RARITY = 4;

  private final Set<String> firstTensors;
  private final Set<String> secondTensors;
  private final List<Finding> findings = new ArrayList<>();

  private Edits(Outline first, Outline second) {
    firstTensors = tensors(first);
    secondTensors = tensors(second);
  }

  static List<Finding> of(Outline first, Outline second) {
    Map<String, Written> theirs = new HashMap<>();
    second.written().forEach(node -> theirs.put(node.name(), node));
    Edits edits = new Edits(first, second);
    int namesakes = 0;
    for (Written node : first.written()) {
      Written other = theirs.get(node.name());
      if (other != null) {
        namesakes++;
        edits.compare(node, other);
      }
    }
    return edits.findings.size() <= Math.max(1, namesakes / RARITY) ? edits.findings : List.of();
  }

  private static Set<String> tensors(Outline outline) {
    Set<String> tensors = new HashSet<>();
    outline.inputs().forEach(input -> tensors.add(input.name()));
    outline.written().forEach(node -> tensors.addAll(node.outputs()));
    return tensors;
  }

  private void compare(Written a, Written b) {
    for (int k = 0; k < Math.min(a.inputs().size(), b.inputs().size()); k++) {
      List<String> both = List.of(a.inputs().get(k), b.inputs().get(k));
      boolean swapped = a.inputs().contains(both.get(1)) && b.inputs().contains(both.get(0));
      if (!swapped && firstTensors.containsAll(both) && secondTensors.containsAll(both)) {
        String read = Names.quoted(both.get(1)) + " in place of " + Names.quoted(both.get(0));
        add(a, Kind.WIRING, "rewired", "it reads " + read);
        return;
      }
    }
    if (a.inputs().isEmpty() || b.inputs().indexOf(a.inputs().get(0)) != 0) {
      return;
    }
    if (!a.operator().equals(b.operator())) {
      if (a.outputs().equals(b.outputs())) {
        add(a, Kind.OPERATOR, "replaced", a.operator() + " becomes " + b.operator());
      }
      return;
    }
    List<String> changes = new ArrayList<>();
    for (String key : new TreeSet<>(a.attributes().keySet())) {
      String theirs = b.attributes().get(key);
      if (theirs != null && !theirs.equals(a.attributes().get(key))) {
        changes.add(key + " " + a.attributes().get(key) + " becomes " + theirs);
      }
    }
    if (!changes.isEmpty()) {
      add(a, Kind.ATTRIBUTES, "set otherwise", String.join(", ", changes));
    }
  }

  private void add(Written node, Kind kind, String how, String detail) {
    List<String> names = List.of(node.name());
    findings.add(
        new Finding(kind, names, names, how, detail, Double.NaN, Doubt.ALWAYS, node.place()));
  }
}
