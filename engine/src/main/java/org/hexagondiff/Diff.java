package org.hexagondiff;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import org.hexagondiff.diff.DiffRun;
import org.hexagondiff.diff.Finding;
import org.hexagondiff.diff.Runs;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Outline;
import org.hexagondiff.search.schedule.Quota;

/**
 * Whether a conversion changed a model, for every input at once. The two graphs are lined up after
 * folding and unfusing, and both are run.
 *
 * @param verdict the answer
 * @param summary the changes summed up, as in "21 weight tensors rounded to float16"
 * @param changes in the order of the first graph. Under {@code UNKNOWN} they are what could not be
 *     lined up, and may be mere spelling.
 * @param conditions the inputs to which the verdict is confined, each as a clause, such as the size
 *     given to a dynamic axis
 * @param notes what else is needed to read it correctly, each as a sentence
 * @param tolerance the tolerance that was used
 * @param deviation the largest relative difference among the numbers within that tolerance
 * @param runs the number of inputs on which both models were run
 * @param layers how far apart the runs were after each node, in order, unless it is folded in one
 *     model alone
 * @param outputs the same for each output
 * @param seconds the time taken
 */
public record Diff(
    Verdict verdict,
    List<String> summary,
    List<Change> changes,
    List<String> conditions,
    List<String> notes,
    double tolerance,
    double deviation,
    int runs,
    List<Apart> layers,
    List<Apart> outputs,
    double seconds) {

  /** The answer. */
  public enum Verdict {
    /** The same real function. */
    IDENTICAL,
    /** The same graph, with every number within the tolerance. That is no bound on the outputs. */
    ROUNDED,
    /** Some number, setting or wire is another, or a run showed a difference. */
    CHANGED,
    /** The graphs could not be lined up, or the call was stopped, and no difference was seen. */
    UNKNOWN
  }

  /** What a change concerns. */
  public enum Kind {
    /** A tensor of weights. */
    WEIGHTS,
    /** A bias, scale, epsilon or limit. */
    CONSTANTS,
    /** A setting such as a pad, stride or axis. */
    ATTRIBUTES,
    /** The function that a node computes. */
    OPERATOR,
    /** Which node reads which. */
    WIRING,
    /** A quantiser or a rounding to float16. */
    QUANTISER,
    /** A node that one model lacks. */
    NODE,
    /** The models' inputs or outputs. */
    PORTS
  }

  /**
   * One difference between the graphs.
   *
   * @param kind what it concerns
   * @param firstNodes the first model's nodes that hold it; none if it lacks them
   * @param secondNodes the same in the second model
   * @param description what happened, in words
   * @param size the most by which a number moved, if the change is one of numbers
   */
  public record Change(
      Kind kind,
      List<String> firstNodes,
      List<String> secondNodes,
      String description,
      OptionalDouble size) {}

  /**
   * How far apart the models were at one tensor, over all runs.
   *
   * @param firstNode the first model's node or output
   * @param secondNode its counterpart
   * @param difference the largest difference; infinite if just one model gave NaN
   * @param size the largest magnitude in the first model
   */
  public record Apart(String firstNode, String secondNode, double difference, double size) {}

  /**
   * Compares two files under the default options.
   *
   * @param first the original
   * @param second its conversion
   * @return the answer
   * @throws InvalidInputException if a file is unreadable, malformed or too large
   */
  public static Diff of(Path first, Path second) {
    return of(ModelSource.of(first), ModelSource.of(second), DiffOptions.defaults());
  }

  /**
   * Compares two models. They may have operators that {@link Network#load} refuses.
   *
   * @param first the original
   * @param second its conversion
   * @param options how to read and compare them
   * @return the answer
   * @throws InvalidInputException as {@link #of(Path, Path)} does, or if the options do not fit
   */
  public static Diff of(ModelSource first, ModelSource second, DiffOptions options) {
    Quota quota = options.limits.startQuota();
    try {
      DiffRun run =
          options.start(quota).compare(first::open, second::open, options.loading.choices);
      return of(run, options, quota);
    } catch (Refusal refusal) {
      throw new InvalidInputException(String.valueOf(refusal.getMessage()), refusal);
    }
  }

  /**
   * Compares two networks as they were loaded: with those sizes, fixed inputs and outputs.
   *
   * @param first the original
   * @param second its conversion
   * @param options how to compare them; their loading has no effect
   * @return the answer
   */
  public static Diff of(Network first, Network second, DiffOptions options) {
    if (first.standsIn() || second.standsIn()) {
      throw new InvalidInputException(
          "a network that takes token ids is loaded for one sample at a time; compare the files");
    }
    Quota quota = options.limits.startQuota();
    DiffRun run = options.start(quota);
    try {
      run.compare(Outline.of(first.model), Outline.of(second.model));
    } catch (Refusal refusal) {
      throw new InvalidInputException(String.valueOf(refusal.getMessage()), refusal);
    }
    return of(run, options, quota);
  }

  private static Diff of(DiffRun run, DiffOptions options, Quota quota) {
    List<Change> changes = new ArrayList<>();
    for (Finding finding : run.findings) {
      double size = finding.size();
      changes.add(
          new Change(
              Kind.valueOf(finding.kind().name()),
              List.copyOf(finding.firstNodes()),
              List.copyOf(finding.secondNodes()),
              finding.description(),
              Double.isNaN(size) ? OptionalDouble.empty() : OptionalDouble.of(size)));
    }
    List<Apart> layers = new ArrayList<>();
    List<Apart> outputs = new ArrayList<>();
    for (Runs.Apart apart : run.layers) {
      (apart.isOutput ? outputs : layers)
          .add(new Apart(apart.firstNode, apart.secondNode, apart.difference, apart.size));
    }
    return new Diff(
        Verdict.valueOf(run.verdict.name()),
        Finding.summary(run.findings),
        List.copyOf(changes),
        List.copyOf(run.conditions),
        List.copyOf(run.notes),
        options.tolerance,
        run.deviation,
        run.runCount,
        List.copyOf(layers),
        List.copyOf(outputs),
        quota.seconds());
  }

  /** {@return whether the verdict is identical or rounded} */
  public boolean isUnchanged() {
    return verdict == Verdict.IDENTICAL || verdict == Verdict.ROUNDED;
  }
}
