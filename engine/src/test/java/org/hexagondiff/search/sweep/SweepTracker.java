package org.hexagondiff.search.sweep;

import java.util.List;
import java.util.stream.IntStream;
import org.hexagondiff.eval.Enclosure;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.property.DistanceGoal;
import org.hexagondiff.search.property.Span;

/** Follows a known counterexample down a sweep, and throws at the first step that excludes it. */
public class SweepTracker implements SweepObserver {
  private static final double TOLERANCE = 1e-10;

  protected final double[] counterexample;
  private int followed;

  public SweepTracker(double[] counterexample) {
    this.counterexample = counterexample;
  }

  /** How many ranges have held the counterexample. */
  public int followed() {
    return followed;
  }

  @Override
  public void swept(
      SweepPlan plan, SegmentRange range, List<Sweeper.Seen> segments, List<SegmentRange> rest) {
    for (Sweeper.Seen seen : segments) {
      if (holds(plan, range, seen.segment())) {
        followed++;
        double[] x = requireWithin(plan.first(), seen.first());
        double[] y = requireWithin(plan.second(), seen.second());
        Violation sought = plan.sought().violation();
        double distance = DistanceGoal.distance(sought.metric(), sought.rtol(), x, y);
        require(distance <= seen.distance() + TOLERANCE, "the distance on a segment");
        boolean kept =
            rest.stream()
                .anyMatch(
                    part ->
                        part.segments().contains(seen.segment())
                            && holds(plan, part, seen.segment())
                            && distance <= part.bound() + TOLERANCE);
        require(kept || sought.measures() || seen.segment().abandoned, "closing a segment");
      }
    }
  }

  /** Neighbours overlap by a rounding, and a point that they share is followed in neither. */
  private boolean holds(SweepPlan plan, SegmentRange range, Segment segment) {
    double at = counterexample[plan.parameter()];
    Segments all = plan.segments();
    return range.from() <= at
        && at <= range.to()
        && IntStream.rangeClosed(segment.number - 1, segment.number + 1)
            .filter(k -> k >= 0 && k < all.count())
            .allMatch(k -> (all.start(k) <= at && at <= all.end(k)) == (k == segment.number));
  }

  /** Returns the network's outputs at the counterexample. */
  private double[] requireWithin(SweepPlan.Side side, Span.Ends limits) {
    Enclosure[] tensors = new Evaluator(side.graph()).enclose(Enclosure.exactly(counterexample));
    requireWithin(tensors[side.read()], limits.read());
    requireWithin(tensors[side.graph().output()], limits.outputs());
    return tensors[side.graph().output()].values();
  }

  private static void requireWithin(Enclosure values, Span limits) {
    for (int j = 0; j < limits.size(); j++) {
      require(
          values.upper(j) >= limits.lower()[j] && values.lower(j) <= limits.upper()[j],
          "the range of an output on a segment");
    }
  }

  private static void require(boolean holds, String culprit) {
    if (!holds) {
      throw new AssertionError(culprit + " excludes the counterexample");
    }
  }
}
