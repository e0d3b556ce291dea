package org.hexagondiff;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.hexagondiff.diff.Comparison;
import org.hexagondiff.diff.Finding;
import org.hexagondiff.diff.InputSizes;
import org.hexagondiff.diff.Runs;
import org.hexagondiff.diff.SeededInputs;
import org.hexagondiff.diff.Tasks;
import org.hexagondiff.model.Choices;
import org.hexagondiff.model.Outline;
import org.hexagondiff.search.schedule.Quota;
import org.jspecify.annotations.Nullable;

/** One call of {@link Diff}: read, line up, run, and judge. */
final class DiffRun {
  /** Seeded inputs are run while their multiplications stay below this, but at least one is. */
  private static final long SEEDED_WORK = 100_000_000;

  private static final int MOST_SEEDED = 6;

  /** The outputs of a copy that is only rounded stay within this many tolerances of their size. */
  private static final double AMPLIFIED = 128;

  private final DiffOptions options;
  private final Quota quota;
  private final Tasks tasks;
  private final Set<String> conditions = new LinkedHashSet<>();
  private final List<String> notes = new ArrayList<>();

  DiffRun(DiffOptions options) {
    this.options = options;
    quota = options.limits.startQuota();
    tasks = new Tasks(quota);
  }

  Diff compare(ModelSource first, ModelSource second) {
    try {
      List<Outline> outlines = read(first, second);
      return compare(outlines.get(0), outlines.get(1));
    } catch (CancellationException stopped) {
      return stopped();
    }
  }

  Diff compare(Network first, Network second) {
    try {
      return compare(Outline.of(first.model), Outline.of(second.model));
    } catch (CancellationException stopped) {
      return stopped();
    }
  }

  private List<Outline> read(ModelSource first, ModelSource second) {
    boolean together = quota.threads() > 1;
    List<Outline.Source> files = tasks.both(together, first::open, second::open);
    Outline.Source ours = files.get(0);
    Outline.Source theirs = files.get(1);
    Choices given = options.loading.choices;
    List<Outline> outlines =
        tasks.both(
            together,
            () -> first.naming(() -> InputSizes.read(ours, theirs, given)),
            () -> second.naming(() -> InputSizes.read(theirs, ours, given)));
    conditions.addAll(InputSizes.conditions(ours, theirs, outlines.get(0), given));
    return outlines;
  }

  private Diff compare(Outline first, Outline second) {
    conditions.addAll(first.conditions());
    conditions.addAll(second.conditions());
    Samples samples =
        options.samples == null ? null : options.samples.apply(new Network(first.ofInputs()));
    Comparison comparison =
        tasks.one(() -> new Comparison(first, second, options.tolerance, tasks::checkpoint));
    notes.addAll(comparison.notes());
    Runs runs = new Runs(comparison);
    boolean ended = true;
    try {
      if (runs.isPossible()) {
        run(runs, samples, new SeededInputs(comparison));
      }
    } catch (CancellationException stopped) {
      notes.add("The runs were cut short.");
      ended = false;
    }
    double noise = AMPLIFIED * Math.max(options.tolerance, DiffOptions.DEFAULT_TOLERANCE);
    Diff.Verdict verdict;
    if (comparison.findings().isEmpty()) {
      verdict = comparison.isIdentical() ? Diff.Verdict.IDENTICAL : Diff.Verdict.ROUNDED;
    } else if (runs.differ(noise) || comparison.isChanged(runs.isComplete() || !ended)) {
      verdict = Diff.Verdict.CHANGED;
    } else {
      verdict = Diff.Verdict.UNKNOWN;
    }
    return result(verdict, comparison, runs);
  }

  private void run(Runs runs, @Nullable Samples samples, SeededInputs seeded) {
    Runtime runtime = Runtime.getRuntime();
    long free = runtime.maxMemory() - runs.heldMemory();
    long needed = runs.first.memory() + runs.second.memory();
    if (needed > free) {
      notes.add("The models were not run, since that needs " + (needed >> 20) + " MiB more heap.");
      return;
    }
    long work = runs.first.work() + runs.second.work() + 1;
    long count =
        samples != null ? samples.count() : Math.max(1, Math.min(MOST_SEEDED, SEEDED_WORK / work));
    for (int k = 0; k < count; k++) {
      double[] input = samples != null ? samples.get(k) : seeded.next(k);
      List<double[][]> tensors =
          tasks.both(
              quota.threads() > 1, () -> runs.first.run(input), () -> runs.second.run(input));
      runs.add(tensors.get(0), tensors.get(1));
    }
  }

  private Diff result(Diff.Verdict verdict, Comparison comparison, Runs runs) {
    List<Diff.Change> changes = new ArrayList<>();
    for (Finding finding : comparison.findings()) {
      changes.add(
          new Diff.Change(
              Diff.Kind.valueOf(finding.kind().name()),
              finding.firstNodes(),
              finding.secondNodes(),
              finding.how() + (finding.detail().isEmpty() ? "" : ": " + finding.detail()),
              Double.isNaN(finding.size())
                  ? OptionalDouble.empty()
                  : OptionalDouble.of(finding.size())));
    }
    List<Diff.Apart> layers = new ArrayList<>();
    List<Diff.Apart> outputs = new ArrayList<>();
    for (Runs.Apart apart : runs.layers()) {
      (apart.isOutput ? outputs : layers)
          .add(new Diff.Apart(apart.firstNode, apart.secondNode, apart.difference, apart.size));
    }
    return new Diff(
        verdict,
        List.copyOf(comparison.summary()),
        List.copyOf(changes),
        List.copyOf(conditions),
        List.copyOf(notes),
        options.tolerance,
        comparison.deviation(),
        runs.count(),
        List.copyOf(layers),
        List.copyOf(outputs),
        quota.seconds());
  }

  private Diff stopped() {
    return new Diff(
        Diff.Verdict.UNKNOWN,
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        options.tolerance,
        0,
        0,
        List.of(),
        List.of(),
        quota.seconds());
  }
}
