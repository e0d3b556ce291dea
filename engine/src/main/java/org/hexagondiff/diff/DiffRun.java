package org.hexagondiff.diff;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.hexagondiff.graph.Limits;
import org.hexagondiff.graph.Node;
import org.hexagondiff.model.Choices;
import org.hexagondiff.model.Model;
import org.hexagondiff.model.Outline;
import org.hexagondiff.tensor.Names;
import org.jspecify.annotations.Nullable;

/** One call: read two models, line them up, run them, and judge. It then holds what was found. */
public final class DiffRun {
  public enum Verdict {
    IDENTICAL,
    ROUNDED,
    CHANGED,
    UNKNOWN
  }

  /** Seeded inputs are run while their multiplications stay below this, but at least one is. */
  private static final long SEEDED_WORK = 100_000_000;

  private static final int MOST_SEEDED = 12;

  /** A copy that is only rounded keeps its outputs within this many tolerances of their size. */
  private static final double AMPLIFIED = 128;

  /** The share of an output by which even graphs that line up must not differ in a run. */
  private static final double UPSET = 0.01;

  /** It stays unknown, with no findings, if the call is stopped before the graphs are lined up. */
  public Verdict verdict = Verdict.UNKNOWN;

  public List<Finding> findings = List.of();
  public List<Runs.Apart> layers = List.of();
  public final Set<String> conditions = new LinkedHashSet<>();
  public final List<String> notes = new ArrayList<>();
  public double deviation;
  public int runCount;

  private final double tolerance;
  private final boolean together;
  private final Tasks tasks;
  private final @Nullable Function<Model, List<double[]>> samples;

  /** {@code samples} gives the inputs to run, for a model with the first's input ports. */
  public DiffRun(
      double tolerance,
      @Nullable Function<Model, List<double[]>> samples,
      int threads,
      BooleanSupplier stop) {
    this.tolerance = tolerance;
    this.samples = samples;
    together = threads > 1;
    tasks = new Tasks(stop);
  }

  /**
   * Returns the call whose findings count. One size of a dynamic axis may hide a change, so models
   * that seem alike are compared again on others, if they are small or some node is written anew.
   */
  public DiffRun compare(
      Supplier<Outline.Source> first, Supplier<Outline.Source> second, Choices given) {
    try {
      List<Outline.Source> files = tasks.both(together, first, second);
      InputSizes.requireInputs(files.get(0), files.get(1), given);
      List<InputSizes.Usual> others = InputSizes.others(files.get(0), files.get(1));
      List<Outline> outlines = read(files, given, InputSizes.FIRST);
      List<Finding> edits = others.isEmpty() ? List.of() : settings(outlines);
      if (others.isEmpty() || (!isSmall(outlines.get(0)) && edits.isEmpty())) {
        others = List.of();
        files = List.of(); // Their bytes need not outlast the reading.
      }
      compare(outlines.get(0), outlines.get(1));
      for (int k = 0; k < others.size() && isUnchanged(); k++) {
        DiffRun other = new DiffRun(tolerance, null, together ? 2 : 1, tasks.stop);
        outlines = other.read(files, given, others.get(k));
        other.compare(outlines.get(0), outlines.get(1));
        if (other.verdict == Verdict.CHANGED) {
          return other;
        } else if (!other.findings.isEmpty()) {
          notes.add(
              "The graphs do not line up where " + String.join(" and ", other.conditions) + ".");
        }
      }
      if (isUnchanged() && !edits.isEmpty()) {
        Finding edit = edits.get(0);
        notes.add(
            ("At other sizes it may matter that in " + Names.quoted(edit.firstNodes().get(0)))
                + (", " + edit.detail() + "."));
      }
    } catch (CancellationException stopped) {
      // What is known so far stands.
    }
    return this;
  }

  private static List<Finding> settings(List<Outline> outlines) {
    return Edits.of(outlines.get(0), outlines.get(1)).stream()
        .filter(edit -> edit.kind() == Finding.Kind.ATTRIBUTES)
        .toList();
  }

  private boolean isUnchanged() {
    return verdict == Verdict.IDENTICAL || verdict == Verdict.ROUNDED;
  }

  private static boolean isSmall(Outline outline) {
    long work = 0;
    for (Node node : outline.nodes()) {
      work += node.layer().terms();
    }
    return work <= SEEDED_WORK / MOST_SEEDED;
  }

  private List<Outline> read(List<Outline.Source> files, Choices given, InputSizes.Usual sizes) {
    Outline.Source ours = files.get(0);
    Outline.Source theirs = files.get(1);
    List<Outline> outlines =
        tasks.both(
            together,
            () -> InputSizes.read(ours, theirs, given, sizes),
            () -> InputSizes.read(theirs, ours, given, sizes));
    conditions.addAll(InputSizes.conditions(ours, theirs, outlines.get(0), given));
    return outlines;
  }

  public void compare(Outline first, Outline second) {
    conditions.addAll(first.conditions());
    conditions.addAll(second.conditions());
    List<double[]> given = samples == null ? null : samples.apply(first.ofInputs());
    Comparison comparison;
    try {
      comparison = tasks.one(() -> new Comparison(first, second, tolerance, tasks::checkpoint));
    } catch (CancellationException stopped) {
      return;
    } catch (OutOfMemoryError e) {
      throw Limits.heapTooSmall();
    }
    notes.addAll(comparison.notes());
    if (given != null) {
      SeededInputs.requireRows(comparison.first, given);
    }
    Runs runs = new Runs(comparison);
    boolean ran = runs.isEmpty() || run(runs, given, comparison);
    findings = comparison.findings.told;
    deviation = comparison.deviation();
    layers = runs.layers();
    runCount = runs.count();
    double noise = AMPLIFIED * Math.max(tolerance, Gap.FLOAT32);
    if (findings.isEmpty()) {
      // Rounding may tip a quantiser or a ranking over. Anything else that it upsets is a change.
      findings = runs.jumps() ? List.of() : runs.outputsApart(Math.max(noise, UPSET));
      Verdict same = comparison.isIdentical() ? Verdict.IDENTICAL : Verdict.ROUNDED;
      verdict = findings.isEmpty() ? same : Verdict.CHANGED;
    } else if (!runs.outputsApart(noise).isEmpty()
        || comparison.findings.isChanged(runs.isComplete() || !ran)) {
      verdict = Verdict.CHANGED;
    }
  }

  /** Returns whether time and memory sufficed. */
  private boolean run(Runs runs, @Nullable List<double[]> given, Comparison comparison) {
    long lacking = runs.first.memory() + runs.second.memory() - Runtime.getRuntime().maxMemory();
    if (lacking > 0) {
      notes.add(
          "The models were not run: the heap is " + (1 + (lacking >> 20)) + " MiB too small.");
      return false;
    }
    long affordable = SEEDED_WORK / (runs.first.work() + runs.second.work() + 1);
    List<double[]> inputs =
        given != null
            ? given
            : SeededInputs.of(
                comparison.first, (int) Math.max(1, Math.min(MOST_SEEDED, affordable)));
    try {
      for (double[] input : inputs) {
        List<double[][]> tensors =
            tasks.both(
                together,
                () -> runs.first.run(input, tasks.stop),
                () -> runs.second.run(input, tasks.stop));
        runs.add(tensors.get(0), tensors.get(1));
      }
      return true;
    } catch (CancellationException stopped) {
      notes.add("The runs were cut short.");
      return false;
    } catch (OutOfMemoryError e) {
      notes.add("The runs were cut short: the heap is too small.");
      return false;
    }
  }
}
