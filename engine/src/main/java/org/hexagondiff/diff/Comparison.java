package org.hexagondiff.diff;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.hexagondiff.diff.Finding.Doubt;
import org.hexagondiff.diff.Finding.Kind;
import org.hexagondiff.diff.WeightComparison.Side;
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
  final Findings findings;

  private final double tolerance;
  private final Set<String> notes = new LinkedHashSet<>();

  private double deviation;

  /** {@code checkpoint} is called often, and may throw to end the work. */
  Comparison(Outline ours, Outline theirs, double tolerance, Runnable checkpoint) {
    this.tolerance = tolerance;
    first = new NormalForm(ours, true, theirs);
    checkpoint.run();
    second = new NormalForm(theirs, false, ours);
    inputs = new PortComparison(ours.inputs(), theirs.inputs(), null);
    pairInputs(first.steps.get(0), second.steps.get(0));
    Walk walk = new Walk(first, second, tolerance, checkpoint);
    PortComparison outputs = new PortComparison(ours.outputs(), theirs.outputs(), inputs);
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
    Findings.addLoners(first, all);
    Findings.addLoners(second, all);
    for (PortComparison ports : List.of(inputs, outputs)) {
      all.addAll(ports.findings);
      notes.addAll(ports.notes);
    }
    for (int k = 0; all.isEmpty() && k < pairs.size(); k++) {
      pairs.get(k).addIfUnread(all);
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
    findings = new Findings(all, all.isEmpty() ? List.of() : Edits.of(ours, theirs));
    noteOpaque();
    if (findings.isEmpty() && hasFiniteMasks(ours) != hasFiniteMasks(theirs)) {
      notes.add(
          "One model alone has finite masks. Where a whole row is masked, the other gives NaN.");
    }
  }

  private static boolean hasFiniteMasks(Outline outline) {
    return outline.nodes().stream().anyMatch(node -> node.ceiling().isSet() && isMask(node));
  }

  private static boolean isMask(Node node) {
    return node.ceiling().size() > WIDEST_INTEGER && node.ceiling().size() != Double.MAX_VALUE;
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
      if (!isMask(node)) {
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
    verbatim &= first.node(0).ceiling().masks().equals(second.node(0).ceiling().masks());
    for (int k = 0; verbatim && !exact && k < pairs.size(); k++) {
      verbatim = pairs.get(k).isVerbatim();
    }
    return verbatim;
  }
}
