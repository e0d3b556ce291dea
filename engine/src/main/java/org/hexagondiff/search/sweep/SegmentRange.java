package org.hexagondiff.search.sweep;

import java.util.List;
import org.hexagondiff.search.schedule.Frontier;

/**
 * The segments that are still open in an interval of the parameter.
 *
 * @param bound the limit on the distance, in the violation's metric or else the maximum norm
 * @param outputBounds the limit on each output's difference
 */
@SuppressWarnings("ArrayRecordComponent")
record SegmentRange(
    List<Segment> segments, double from, double to, double bound, double[] outputBounds)
    implements Frontier.Job {
  @Override
  public long bytes() {
    return 4L * Double.BYTES * outputBounds.length * (segments.size() + 1);
  }
}
