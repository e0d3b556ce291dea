package org.hexagondiff.search;

import java.util.List;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.search.schedule.Quota;

/**
 * About what bounding a region needs. The figures err on the low side, so that nothing is refused
 * which would have fitted.
 *
 * @param seconds NaN if memory ruled it out before this was known
 * @param share how much of the region's diagonal would fit, as a region of one parameter; 0 if only
 *     a single input does
 */
public record PassCost(double seconds, long bytes, double share) {
  /** A thread's multiplications in a second, on a fast core. */
  private static final double SPEED = 1e10;

  /** A neuron's range, the maps to its strip, and its values and gradient in the attack. */
  private static final int NEURON_BYTES = 64;

  /** A stage's gbounds and dbounds, for each neuron of a twin. */
  private static final int STAGE_BYTES = 170;

  /** A pass reads its weights as doubles, and the model keeps them as they were stored. */
  private static final int WEIGHT_BYTES = 12;

  /** A collector keeps part of the heap for new objects, and slows to a crawl without it. */
  private static final double COLLECTOR_ROOM = 1.5;

  /** Without a timeout, a region is offered for this long. */
  private static final double USUAL_SECONDS = 60;

  /** A region that is offered in place of another leaves this factor of the time to spare. */
  private static final double SPARE = 6;

  /** The weights of some layers, which all threads share. */
  static long sharedBytes(List<Node> nodes) {
    long weights = 0;
    for (Node node : nodes) {
      weights += node.layer() instanceof Layer.Affine affine ? affine.numbers().length() : 0;
    }
    return (long) (COLLECTOR_ROOM * WEIGHT_BYTES * weights);
  }

  /** The working memory of each thread that bounds some layers. */
  static long threadBytes(List<Node> nodes) {
    long bytes = 0;
    for (Node node : nodes) {
      boolean staged = node.layer() instanceof Layer.Nonlinear;
      bytes += (long) node.layer().size() * (NEURON_BYTES + (staged ? STAGE_BYTES : 0));
    }
    return (long) (COLLECTOR_ROOM * bytes);
  }

  static long bytes(List<Node> nodes) {
    return sharedBytes(nodes) + threadBytes(nodes);
  }

  /** Where the heap is too small for a pass over any region. */
  static PassCost ofMemory(GraphPair graphs) {
    return new PassCost(Double.NaN, bytes(graphs.first.nodes()) + bytes(graphs.second.nodes()), 0);
  }

  /**
   * The same as it is offered: with the share that a trace could take if that is more, and with
   * none where rounding would leave that share unproved.
   */
  PassCost offered(GraphPair graphs, Request request) {
    return new PassCost(
        seconds,
        bytes,
        Magnification.rulesOutProofs(graphs.first)
            ? 0
            : Math.max(share, TraceStrategy.shareThatFits(graphs, request)));
  }

  /** The seconds of the first pass over a box, where this share of the kinks is unstable. */
  static double passSeconds(Target target, int inputs, double unstable, Quota quota) {
    return seconds(target.plan.leastWork(inputs, unstable), quota);
  }

  /** The seconds of a tight bound along one parameter: about an evaluation for each kink. */
  static double lineSeconds(GraphPair graphs, Kinks kinks, Quota quota) {
    return seconds(kinks.crossed() * graphs.attacks.cost.terms(), quota);
  }

  private static double seconds(double work, Quota quota) {
    return work / (SPEED * Math.min(quota.threads(), Runtime.getRuntime().availableProcessors()));
  }

  private static double allowed(Quota quota) {
    return (quota.nanos() == Long.MAX_VALUE ? USUAL_SECONDS : quota.nanos() / 1e9) / SPARE;
  }

  /** Where a trace takes so many seconds, which the quota lacks, and so many bytes. */
  static PassCost ofTrace(Quota quota, double seconds, long bytes) {
    return new PassCost(seconds, bytes, Math.min(1, allowed(quota) / seconds));
  }

  /** Where a region takes so many seconds, and its diagonal so many, which the quota lacks. */
  static PassCost ofTime(Target target, Quota quota, double seconds, double line) {
    double allowed = allowed(quota);
    double share = passSeconds(target, 1, 0, quota) > allowed ? 0 : Math.min(1, allowed / line);
    return new PassCost(seconds, bytes(target.pair.nodes()), share);
  }
}
