package org.hexagondiff.diff;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hexagondiff.diff.Finding.Doubt;
import org.hexagondiff.diff.Finding.Kind;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.model.Outline;

/** All that a comparison found: each change once, and whether they add up to a real one. */
final class Findings {
  /** As they are told, in the order of the first graph. */
  final List<Finding> told;

  private final List<Finding> findings = new ArrayList<>();

  Findings(List<Finding> all, List<Finding> edits) {
    keepDistinct(all);
    told = retold(edits);
  }

  boolean isEmpty() {
    return findings.isEmpty();
  }

  /**
   * Whether the findings are more than another spelling of the same function.
   *
   * @param runnable whether a run could have shown a difference in every output, though none did
   */
  boolean isChanged(boolean runnable) {
    boolean linedUp = true;
    for (Finding finding : findings) {
      if (finding.doubt() == Doubt.NONE) {
        return true;
      }
      linedUp &= finding.doubt() != Doubt.ALWAYS;
    }
    return linedUp
        && !findings.isEmpty()
        && (findings.get(0).doubt() == Doubt.IF_OFFSET ? findings.size() == 1 : !runnable);
  }

  /** Adds a finding for each node with a step that has no partner, unless it has one already. */
  static void addLoners(NormalForm form, List<Finding> all) {
    Set<String> named = new HashSet<>();
    for (Finding finding : all) {
      if (finding.kind() == Kind.ATTRIBUTES || finding.kind() == Kind.OPERATOR) {
        named.addAll(form.isFirst ? finding.firstNodes() : finding.secondNodes());
      }
    }
    Map<String, Finding> found = new LinkedHashMap<>();
    int[] places = places(form);
    for (int tensor : form.skipped) {
      found.put(form.node(tensor).name(), loner(form, tensor, places[tensor]));
    }
    for (Step step : form.steps) {
      if (step.partner == null && step.kind != Step.Kind.OUTPUT && !named.contains(step.name)) {
        Finding finding = loner(form, step.tensor, places[step.tensor]);
        Finding before = found.putIfAbsent(step.name, finding);
        if (before != null && finding.kind() == Kind.QUANTISER) {
          found.put(step.name, finding);
        }
      }
    }
    all.addAll(found.values());
  }

  /** For each tensor, the first model's that it is or follows. */
  private static int[] places(NormalForm form) {
    int[] places = new int[form.outline.nodes().size()];
    for (int t = 1; t < places.length; t++) {
      Step step = form.stepAt(t);
      for (int input : form.reads(t)) {
        places[t] = Math.max(places[t], places[input]);
      }
      if (form.isFirst || (step != null && step.partner != null)) {
        places[t] = step == null || step.partner == null || form.isFirst ? t : step.partner.tensor;
      }
    }
    return places;
  }

  private static Finding loner(NormalForm form, int tensor, int place) {
    Node node = form.node(tensor);
    boolean rounds = node.layer() instanceof Layer.Quantize || node.layer() instanceof Layer.Half;
    List<String> names = List.of(node.name());
    return new Finding(
        rounds ? Kind.QUANTISER : Kind.NODE,
        form.isFirst ? names : List.of(),
        form.isFirst ? List.of() : names,
        form.isFirst ? "removed" : "added",
        node.layer() instanceof Layer.Half
            ? "a rounding to float16"
            : rounds ? "" : title(form, node),
        Double.NaN,
        !rounds ? Doubt.ALWAYS : form.skipped.contains(tensor) ? Doubt.NONE : Doubt.IF_RUNS_AGREE,
        place);
  }

  private static String title(NormalForm form, Node node) {
    for (Outline.Written written : form.outline.written()) {
      if (written.name().equals(node.name())) {
        return written.operator();
      }
    }
    return node.layer().title();
  }

  /** One change may show at several steps: a normalisation's in the weights and in the bias. */
  private void keepDistinct(List<Finding> all) {
    all.sort(Comparator.comparingInt(Finding::place));
    Map<Kind, Set<String>> named = new LinkedHashMap<>();
    for (Finding finding : all) {
      boolean folded = finding.firstNodes().size() + finding.secondNodes().size() > 2;
      Kind kind = finding.kind() == Kind.WEIGHTS && folded ? Kind.CONSTANTS : finding.kind();
      Set<String> names = named.computeIfAbsent(kind, unused -> new HashSet<>());
      boolean fresh = kind == Kind.PORTS;
      for (String name : finding.firstNodes()) {
        fresh |= names.add("1" + name);
      }
      for (String name : finding.secondNodes()) {
        fresh |= names.add("2" + name);
      }
      if (fresh) {
        findings.add(finding);
      }
    }
  }

  /** Puts the edit of a node in place of what follows from it at that node. */
  private List<Finding> retold(List<Finding> edits) {
    Set<String> edited = new HashSet<>();
    edits.forEach(edit -> edited.addAll(edit.firstNodes()));
    List<Finding> all = new ArrayList<>(edits);
    for (Finding finding : findings) {
      boolean follows =
          !Collections.disjoint(edited, finding.firstNodes())
              || !Collections.disjoint(edited, finding.secondNodes());
      if (!follows || finding.kind() == Kind.WEIGHTS || finding.kind() == Kind.PORTS) {
        all.add(finding);
      }
    }
    all.sort(Comparator.comparingInt(Finding::place));
    return List.copyOf(all);
  }
}
