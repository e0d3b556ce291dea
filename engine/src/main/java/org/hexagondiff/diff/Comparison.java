package org.hexagondiff.diff;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hexagondiff.diff.Finding.Doubt;
import org.hexagondiff.diff.Finding.Kind;
import org.hexagondiff.diff.WeightComparison.Side;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Numbers;
import org.hexagondiff.model.Outline;
import org.hexagondiff.tensor.Names;

/**
 * Two models, lined up. With no findings they are one graph for every input, with each number
 * within the tolerance.
 */
final class Comparison {
  private static final int NAMES_SHOWN = 3;
  private static final double WIDEST_INTEGER = 0x1p64;

  final NormalForm first;
  final NormalForm second;
  final List<StepComparison> pairs;
  final PortComparison inputs;

  private final double tolerance;
  private final List<Finding> findings = new ArrayList<>();
  private final Set<String> notes = new LinkedHashSet<>();

  /** The findings as they are told. */
  private final List<Finding> told;

  private double deviation;

  /** {@code checkpoint} is called often, and may throw to end the work. */
  Comparison(Outline ours, Outline theirs, double tolerance, Runnable checkpoint) {
    this.tolerance = tolerance;
    first = new NormalForm(ours, true, theirs);
    checkpoint.run();
    second = new NormalForm(theirs, false, ours);
    inputs = new PortComparison(ours.inputs(), theirs.inputs(), "input", 0);
    pairInputs(first.steps.get(0), second.steps.get(0));
    Walk walk = new Walk(first, second, tolerance, checkpoint);
    PortComparison outputs =
        new PortComparison(ours.outputs(), theirs.outputs(), "output", Integer.MAX_VALUE);
    for (int k = 0; k < first.outputs.size(); k++) {
      if (outputs.partner(k) >= 0) {
        Step partner = second.outputs.get(outputs.partner(k));
        walk.accept(new StepComparison(first.outputs.get(k), partner, outputs.order(k), tolerance));
      }
    }
    pairs = walk.pairs;

    List<Finding> all = new ArrayList<>();
    for (StepComparison pair : pairs) {
      all.addAll(pair.findings);
      deviation = Math.max(deviation, pair.deviation);
    }
    compareTables(ours.tables(), theirs.tables(), all);
    addLoners(first, all);
    addLoners(second, all);
    for (PortComparison ports : List.of(inputs, outputs)) {
      all.addAll(ports.findings);
      notes.addAll(ports.notes);
    }
    if (all.isEmpty() && !provisos(ours).equals(provisos(theirs))) {
      List<String> none = List.of();
      all.add(
          new Finding(
              Kind.NODE,
              none,
              none,
              "with another treatment of NaN or overflow",
              "",
              Double.NaN,
              Doubt.ALWAYS,
              0));
    }
    keepDistinct(all);
    told = findings.isEmpty() ? List.of() : retold(Edits.of(ours, theirs));
    noteOpaque();
  }

  private void pairInputs(Step ours, Step theirs) {
    ours.partner = theirs;
    theirs.partner = ours;
    ours.aligned = inputs.isComplete();
    theirs.aligned = ours.aligned;
    theirs.order = ours.aligned ? inputs.joinedOrder() : null;
  }

  /**
   * What the layers leave out of the model. Masks do not count: each stands for minus infinity,
   * whichever huge number spells it.
   */
  private static List<String> provisos(Outline outline) {
    List<String> provisos = new ArrayList<>();
    for (Node node : outline.nodes()) {
      double size = node.ceiling().size();
      if (size <= WIDEST_INTEGER || size == Double.MAX_VALUE) {
        provisos.add(size == Double.MAX_VALUE ? node.ceiling().masks() : Double.toString(size));
      }
    }
    provisos.sort(null);
    return provisos;
  }

  /** Compares the rows of tables that the chosen sizes leave unread. */
  private void compareTables(
      List<Outline.Table> ours, List<Outline.Table> theirs, List<Finding> all) {
    List<Outline.Table> spare = new ArrayList<>(theirs);
    for (Outline.Table table : ours) {
      WeightComparison best = null;
      int nearest = -1;
      for (int k = 0; k < spare.size(); k++) {
        Numbers values = spare.get(k).values();
        if (values.length() == table.values().length()) {
          WeightComparison tried =
              new WeightComparison(Side.plain(table.values()), Side.plain(values), null, tolerance);
          if (best == null || tried.distance() < best.distance()) {
            best = tried;
            nearest = k;
          }
        }
      }
      if (best != null) {
        String node = spare.remove(nearest).node();
        deviation = Math.max(deviation, best.gap.deviation);
        if (best.gap.changed > 0) {
          all.add(best.finding(List.of(table.node()), List.of(node), 0));
        }
      }
    }
  }

  /** Adds a finding for each node with a step that has no partner, unless it has one already. */
  private static void addLoners(NormalForm form, List<Finding> all) {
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

  private void noteOpaque() {
    Set<String> operators = new LinkedHashSet<>();
    for (NormalForm form : List.of(first, second)) {
      for (Step step : form.steps) {
        if (step.kind == Step.Kind.OPAQUE && !Runs.isRunnable(step.layer)) {
          operators.add(step.layer.title());
        }
      }
    }
    if (!operators.isEmpty()) {
      notes.add(
          ("Some operators are compared as written, and nothing behind them was run: ")
              + (Names.list(List.copyOf(operators), NAMES_SHOWN) + "."));
    }
  }

  /** In the order of the first graph. */
  List<Finding> findings() {
    return told;
  }

  /** What is needed to read the result correctly, each as a sentence. */
  List<String> notes() {
    return List.copyOf(notes);
  }

  /** The largest relative difference among the numbers that are within the tolerance. */
  double deviation() {
    return deviation;
  }

  /** Whether the models are one real function: no number differs, and none was rounded here. */
  boolean isIdentical() {
    boolean exact = true;
    for (StepComparison pair : pairs) {
      exact &= pair.exact;
    }
    for (NormalForm form : List.of(first, second)) {
      for (Node node : form.outline.nodes()) {
        exact &= !node.ceiling().isSet();
      }
    }
    boolean verbatim = findings.isEmpty() && deviation == 0;
    for (int k = 0; verbatim && !exact && k < pairs.size(); k++) {
      verbatim = pairs.get(k).isVerbatim();
    }
    return verbatim;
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
}
