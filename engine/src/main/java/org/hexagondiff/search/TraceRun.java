package org.hexagondiff.search;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.bound.forward.Trace;
import org.hexagondiff.bound.forward.TracePlan;
import org.hexagondiff.graph.Limits;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.query.Box;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.Outcome.Ending;
import org.hexagondiff.search.attack.Attack;
import org.hexagondiff.search.attack.Findings;
import org.hexagondiff.search.attack.Sample;
import org.hexagondiff.search.property.Criterion;
import org.hexagondiff.search.property.Span;
import org.hexagondiff.search.schedule.Frontier;
import org.hexagondiff.search.schedule.Quota;
import org.hexagondiff.search.schedule.Supervisor;
import org.hexagondiff.search.schedule.WorkerPool;

/**
 * Traces one parameter's interval in pieces. A piece is divided if its kinks do not fit, or if its
 * limits leave the question open. Each is probed where its outputs are furthest apart.
 */
final class TraceRun {
  /** A piece whose kinks do not fit is given up at this share of the interval. */
  private static final double SHORTEST_UNTRACED = 0x1p-20;

  /** Any other is at this share, where float32 inputs no longer tell its ends apart. */
  private static final double SHORTEST = 0x1p-26;

  /** An error that dividing leaves above this share of itself is not due to the piece's length. */
  private static final double STUCK = 0.75;

  /** A bound of this many times the difference found says little. */
  private static final double USELESS = 10;

  private static final int MOST_PARTS = 8;

  /** About what float32 loses in a deep network, beside its largest output. */
  private static final double FLOAT32_MARGIN = 0x1p-17;

  /**
   * A part of the interval, with what is known from the piece around it.
   *
   * @param bound the limit on the distance, in the violation's metric or else the maximum norm
   * @param error the part of the limits that is not the networks' own, or NaN before any trace
   */
  @SuppressWarnings("ArrayRecordComponent")
  private record Part(double from, double to, double bound, double[] outputBounds, double error)
      implements Frontier.Job {
    @Override
    public long bytes() {
      return (long) Double.BYTES * outputBounds.length;
    }
  }

  private final GraphPair graphs;
  private final Pair pair;
  private final TracePlan plan;
  private final Request request;
  private final Findings findings;
  private final Violation violation;
  private final Box box;
  private final int parameter;
  private final Frontier<Part> frontier;
  private final Supervisor supervisor;

  /** The limits on the parts that get no more work. */
  private final double[] closedOutputs;

  private double closed;
  private boolean abandoned;

  /** No part of this share of the interval is tried again, since one had too many kinks. */
  private volatile double tooLong = Double.POSITIVE_INFINITY;

  /** One serves all threads, since probes are few and its evaluators large. */
  private final Attack attack;

  TraceRun(GraphPair graphs, Pair pair, TracePlan plan, Request request, Findings findings) {
    this.graphs = graphs;
    this.pair = pair;
    this.plan = plan;
    this.request = request;
    this.findings = findings;
    violation = request.violation();
    box = request.cases().get(0).box();
    int free = 0;
    while (box.lower()[free] == box.upper()[free]) {
      free++;
    }
    parameter = free;
    closedOutputs = new double[findings.outputs()];
    attack = graphs.attacks.borrow();
    Quota quota = request.quota();
    frontier = new Frontier<>(quota.bytes());
    supervisor =
        new Supervisor(
            quota,
            findings::isRefuted,
            jobs -> request.report(jobs, frontier.size(), bound(), findings.found()));
  }

  /** Takes the seconds that it is estimated to need. */
  Outcome execute(double estimate) {
    double unknown = Double.POSITIVE_INFINITY;
    double[] unknowns = Span.unbounded(findings.outputs()).upper();
    frontier.add(
        new Part(box.lower()[parameter], box.upper()[parameter], unknown, unknowns, Double.NaN));
    attack.begin(request.cases().get(0), findings, 0, supervisor::stopped);
    new WorkerPool<>(frontier, supervisor, hand -> new Tracer()).run();
    graphs.attacks.giveBack(attack);
    double open = 0;
    double far = 0;
    boolean loose = false;
    for (Part part : frontier.remaining()) {
      raise(closedOutputs, part.outputBounds);
      open += share(part);
      far += isOfUse(part) ? 0 : share(part);
      loose |= !isOfUse(part) && Double.isFinite(part.bound);
    }
    // The difference found may have caught up with a part that was given up.
    boolean covered = !abandoned || isNear(closed);
    Ending ending =
        findings.isRefuted()
            ? Ending.REFUTED
            : frontier.size() > 0 && (!abandoned || supervisor.halt() != null)
                ? Ending.after(supervisor.halt())
                : covered && frontier.size() == 0 ? Ending.PROVED : Ending.PRECISION;
    // Until the first pieces are traced, only the estimate tells how far off the end is.
    boolean isUnderWay =
        BranchAndBound.PATIENCE * (1 - far) > 1
            || (!loose
                && 2 * estimate < BranchAndBound.PATIENCE * request.quota().seconds()
                && !Magnification.rulesOutProofs(graphs.first));
    double proved = violation.measures() || !covered ? Double.NaN : Math.max(0, 1 - open);
    double margin = margin();
    double bound = bound() + margin;
    for (int j = 0; j < closedOutputs.length; j++) {
      closedOutputs[j] += margin;
    }
    return new Outcome(
        ending,
        supervisor.jobs(),
        frontier.size(),
        bound,
        closedOutputs,
        findings,
        new Prospects(covered && isUnderWay, ending == Ending.PRECISION, proved, null),
        List.of());
  }

  /**
   * An exact limit would be passed by any float32 runtime, in its last digits. So the limits get
   * room for that, from what the question has to spare. This is no proof about float32.
   */
  private double margin() {
    Sample worst = findings.worst();
    if (worst == null || !(violation instanceof Violation.Distance sought) || !isNear(bound())) {
      return 0;
    }
    double size = 0;
    for (double output : worst.first()) {
      size = Math.max(size, Math.abs(output));
    }
    double spare = findings.accepted(sought, request.gap()) - bound();
    return Math.min(FLOAT32_MARGIN * size, 0.5 * spare);
  }

  /** A part is closed before it leaves the frontier. */
  private synchronized double bound() {
    return Math.max(frontier.bound(), closed);
  }

  private double share(Part part) {
    double whole = 0.5 * box.upper()[parameter] - 0.5 * box.lower()[parameter];
    return (0.5 * part.to - 0.5 * part.from) / whole;
  }

  private boolean isOfUse(Part part) {
    return part.bound < USELESS * findings.found();
  }

  private boolean isNear(double distance) {
    return violation instanceof Violation.Distance sought
        && distance <= findings.accepted(sought, request.gap());
  }

  private synchronized List<Part> close(Part part, boolean proved) {
    closed = Math.max(closed, part.bound);
    raise(closedOutputs, part.outputBounds);
    abandoned |= !proved;
    if (!proved && !isOfUse(part)) {
      // There will be neither a proof nor a useful bound, whatever the other parts show.
      supervisor.limitJobs(0);
    }
    return List.of();
  }

  private static void raise(double[] bounds, double[] others) {
    for (int j = 0; j < bounds.length; j++) {
      bounds[j] = Math.max(bounds[j], others[j]);
    }
  }

  /** Divides a part, or gives it up if it is too short for that. */
  private List<Part> divide(Part part, int count, double shortest) {
    List<Part> parts = new ArrayList<>();
    double from = part.from;
    for (int k = 1; k <= count; k++) {
      double to = k == count ? part.to : along(part, (double) k / count);
      if (!(from < to) || share(part) < shortest) {
        return close(part, false);
      }
      parts.add(new Part(from, to, part.bound, part.outputBounds, part.error));
      from = to;
    }
    return parts;
  }

  private static double along(Part part, double share) {
    return Math.max(part.from, Math.min(part.to, (1 - share) * part.from + share * part.to));
  }

  private double[] point(double value) {
    double[] point = box.lower().clone();
    point[parameter] = value;
    return point;
  }

  private void probe(double value) {
    synchronized (attack) {
      attack.probe(point(value));
      attack.settle();
    }
  }

  /** Traces parts on one thread. */
  private final class Tracer implements WorkerPool.Worker<Part> {
    private final Trace trace = new Trace(plan, Limits.TRACE_BYTES, supervisor::stopped);

    @Override
    public List<Part> solve(Part part) {
      if (share(part) > STUCK * tooLong) {
        return divide(part, 2, SHORTEST_UNTRACED);
      }
      Trace.Ending ending =
          supervisor.admit() ? trace.along(point(part.from), point(part.to)) : Trace.Ending.STOPPED;
      if (ending == Trace.Ending.TOO_LONG) {
        tooLong = Math.min(tooLong, share(part));
        // A trace that fails is wasted, and the whole rarely misses by little.
        return divide(part, share(part) == 1 ? 4 : 2, SHORTEST_UNTRACED);
      }
      return ending == Trace.Ending.STOPPED ? List.of(part) : judge(part);
    }

    private List<Part> judge(Part part) {
      Span difference = Span.unbounded(findings.outputs());
      Trace.Peak peak = trace.limits(plan.difference, difference.lower(), difference.upper());
      Span first = span(violation.reads(graphs.first) == graphs.first.output(), pair.first());
      Span second = span(violation.reads(graphs.second) == graphs.second.output(), pair.second());
      Part seen = narrowed(part, difference, first, peak.error());
      Criterion criterion = Criterion.of(violation);
      boolean open = criterion.mayOccur(!isNear(seen.bound), first, second);
      if (open || !(peak.size() <= findings.found())) {
        probe(along(part, violation instanceof Violation.Distance ? peak.place() : 0.5));
      }
      supervisor.bounded();
      if (!criterion.mayOccur(!isNear(seen.bound), first, second)) {
        return close(seen, true);
      }
      int parts = parts(peak, part.error);
      return parts == 0 ? close(seen, false) : divide(seen, parts, SHORTEST);
    }

    private Span span(boolean ofOutput, Pair.Ends ends) {
      int tensor = ofOutput ? ends.output() : ends.logits();
      Span span = Span.unbounded(pair.layer(tensor).size());
      trace.limits(tensor, span.lower(), span.upper());
      return span;
    }

    /** The part with its own limits. A relative tolerance is a share of the first's outputs. */
    private Part narrowed(Part part, Span difference, Span first, double error) {
      double[] bounds = new double[difference.size()];
      double[] zeros = new double[bounds.length];
      for (int j = 0; j < bounds.length; j++) {
        double apart = Math.max(difference.upper()[j], -difference.lower()[j]);
        apart = violation.rtol() > 0 ? first.excess(apart, j, violation.rtol()) : apart;
        bounds[j] = Math.min(apart, part.outputBounds[j]);
      }
      double bound =
          new Span(zeros, zeros).distance(new Span(zeros, bounds), violation.metric(), 0);
      return new Part(part.from, part.to, Math.min(bound, part.bound), bounds, error);
    }

    /** Into how many parts an open piece goes, or 0 if that would not close it. */
    private int parts(Trace.Peak peak, double errorBefore) {
      boolean stuck = !Double.isNaN(errorBefore) && !(peak.error() < STUCK * errorBefore);
      if (!(violation instanceof Violation.Distance sought)
          || sought.metric() != Violation.Metric.LINF
          || sought.rtol() > 0) {
        // These take each output's extremes alone, which shorter pieces bring together.
        return stuck && peak.error() > peak.size() ? 0 : 2;
      }
      double spare = findings.accepted(sought, request.gap()) - peak.size();
      if (stuck || (spare <= 0 && peak.error() < -spare)) {
        return 0;
      }
      // Both a curve's gap and the hinges' rounding fall with the square of the length.
      double parts = Math.ceil(Math.sqrt(2 * peak.error() / spare));
      return parts < MOST_PARTS ? Math.max(2, (int) parts) : MOST_PARTS;
    }
  }
}
