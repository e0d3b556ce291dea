package org.hexagondiff.search;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Limits;
import org.hexagondiff.graph.Prefix;
import org.hexagondiff.kernel.Kernels;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.query.Box;
import org.hexagondiff.query.Violation;
import org.hexagondiff.runtime.RuntimeModel;
import org.hexagondiff.search.property.Criterion;
import org.hexagondiff.search.sweep.SweepPlan;

/** Answers requests about one matched pair in one arithmetic, from any number of threads. */
public final class Prover {
  private final Graph first;
  private final Graph second;
  private final Pair pair;
  private final RuntimeModel runtime;
  private final long memoryCap;
  private final Map<Target.Kind, Target> targets = new EnumMap<>(Target.Kind.class);

  /** Unless the runtime is exact, the pair must share nothing but its input. */
  public Prover(Graph first, Graph second, Pair pair, RuntimeModel runtime) {
    this(first, second, pair, runtime, Limits.OPEN_BYTES);
  }

  Prover(Graph first, Graph second, Pair pair, RuntimeModel runtime, long memoryCap) {
    this.first = first;
    this.second = second;
    this.pair = pair;
    this.runtime = runtime;
    this.memoryCap = memoryCap;
  }

  /** A prover for boxes of a region's parameters. It keeps the matching. */
  public Prover after(Prefix prefix) {
    return new Prover(
        prefix.before(first), prefix.before(second), pair.after(prefix), runtime, memoryCap);
  }

  public Graph first() {
    return first;
  }

  public Graph second() {
    return second;
  }

  public Pair pair() {
    return pair;
  }

  /** The name of the kernels that bound subproblems by now. */
  public static String kernels() {
    return Kernels.name();
  }

  public Outcome solve(Request request) {
    if (request.routes().isEmpty()) {
      return Outcome.identical(0, first.outputSize());
    }
    Violation violation = request.cases().get(0).violation();
    if (Criterion.of(violation).isRuledOutBySharing(pair)
        && Ceilings.allowShortcut(first, second, pair, request)) {
      Outcome outcome = Outcome.identical(request.cases().size(), first.outputSize());
      return pair.first().output() == pair.second().output() ? outcome : outcome.unbounded();
    }

    Function<Request, Outcome> search =
        each ->
            new SearchRun(target(kindFor(violation), violation.rtol()), each, memoryCap).execute();
    SweepPlan plan =
        runtime.isExact() && SweepRun.suits(request)
            ? SweepPlan.of(first, second, request.cases().get(0), request.quota()::isOver)
            : null;
    return plan == null
        ? search.apply(request)
        : SweepRun.execute(plan, request, search, memoryCap);
  }

  /**
   * The difference going into each paired layer and at the output, over all the boxes and at one
   * input.
   */
  public List<LayerDifferences.Entry> layerDifferences(List<Box> boxes, double[] input) {
    return LayerDifferences.of(target(Target.Kind.OUTPUTS, 0), boxes, input);
  }

  private Target.Kind kindFor(Violation violation) {
    if (violation.reads(first) != first.output() || violation.reads(second) != second.output()) {
      return Target.Kind.LOGITS;
    }
    return switch (violation.metric()) {
      case LINF -> violation.rtol() > 0 ? Target.Kind.RELATIVE : Target.Kind.OUTPUTS;
      case L1 -> Target.Kind.ABSOLUTE;
      case L2 -> Target.Kind.SQUARED;
    };
  }

  private synchronized Target target(Target.Kind kind, double rtol) {
    Target target = targets.get(kind);
    if (target == null || target.rtol != rtol) {
      target = new Target(first, second, pair, kind, rtol, runtime);
      targets.put(kind, target);
    }
    return target;
  }
}
