package org.hexagondiff.search.sweep;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.query.Box;
import org.hexagondiff.query.Case;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.property.Span;
import org.junit.jupiter.api.Test;

/** The tracker notices a wrong step of a sweep. The pair is x against x rounded to integers. */
class SweepTrackerTest {
  private final SweepTracker tracker = new SweepTracker(new double[] {0.375});
  private final Segment zero = new Segment(0);
  private final SegmentRange range = range(0, 0.5);

  @Test
  void rightStepsPass() {
    step(span(0, 0.5), 0.5, List.of(range(0, 0.25), range(0.25, 0.5)));
    assertEquals(1, tracker.followed());
  }

  @Test
  void aWrongRangeDistanceOrHalvingIsCaught() {
    assertLost("the range of an output on a segment", span(0, 0.25), 0.5, List.of(range));
    assertLost("the distance on a segment", span(0, 0.5), 0.25, List.of(range));
    assertLost("closing a segment", span(0, 0.5), 0.5, List.of(range(0, 0.25)));
  }

  private void assertLost(String culprit, Span.Ends x, double distance, List<SegmentRange> rest) {
    AssertionError lost = assertThrows(AssertionError.class, () -> step(x, distance, rest));
    assertEquals(culprit + " excludes the counterexample", lost.getMessage());
  }

  private void step(Span.Ends x, double distance, List<SegmentRange> rest) {
    GraphBuilder builder = new GraphBuilder(1);
    Graph rounded = builder.build(builder.add("round", new Layer.Quantize(0, new double[] {1})));
    Box box = new Box(new double[] {0}, new double[] {1});
    Case sought = new Case(box, new Violation.Distance(Violation.Metric.LINF, 0.3));
    SweepPlan plan = SweepPlan.of(new GraphBuilder(1).build(0), rounded, sought, () -> false);
    tracker.swept(plan, range, List.of(new Sweeper.Seen(zero, x, span(0, 0), distance)), rest);
  }

  private SegmentRange range(double from, double to) {
    return new SegmentRange(List.of(zero), from, to, 0.5, new double[] {0.5});
  }

  private static Span.Ends span(double lower, double upper) {
    Span span = new Span(new double[] {lower}, new double[] {upper});
    return new Span.Ends(span, span);
  }
}
