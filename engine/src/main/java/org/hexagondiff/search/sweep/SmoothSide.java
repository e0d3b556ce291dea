package org.hexagondiff.search.sweep;

import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.hexagondiff.bound.Plan;
import org.hexagondiff.bound.Workspace;
import org.hexagondiff.bound.op.Pass;
import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.rows.Objective;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.runtime.RuntimeModel;
import org.hexagondiff.search.property.Span;

/** Bounds by itself the network that changes along a segment. For one thread. */
final class SmoothSide {
  private final Graph graph;
  private final int read;
  private final Workspace workspace;

  SmoothSide(Graph graph, int read, Plan plan, BooleanSupplier stop) {
    this.graph = graph;
    this.read = read;
    workspace = new Workspace(plan, stop);
  }

  static Plan plan(Graph graph, int read) {
    Pair.Ends ends = new Pair.Ends(graph.output(), graph.logits());
    Pair alone = new Pair(graph.nodes(), List.of(), ends, ends);
    return new Plan(
        alone, new int[] {graph.output(), read}, graph.nodes().size(), RuntimeModel.REAL);
  }

  /** The limits over a box, which are infinite if the pass overflows or is stopped. */
  Span.Ends over(double[] lower, double[] upper) {
    boolean bounded = workspace.root(lower, upper) == Pass.LINEARIZED;
    Span outputs = span(graph.output(), bounded);
    return new Span.Ends(outputs, read == graph.output() ? outputs : span(read, bounded));
  }

  private Span span(int tensor, boolean bounded) {
    Span span = Span.unbounded(graph.layer(tensor).size());
    Objective[] rows = new Objective[workspace.block()];
    double[] bounds = new double[rows.length];
    for (int from = 0; bounded && from < span.size(); from += rows.length / 2) {
      int count = Math.min(rows.length / 2, span.size() - from);
      for (int k = 0; k < 2 * count; k++) {
        rows[k] = new Objective(new Form(1, 0).plus(k % 2 == 0 ? 1 : -1, tensor, from + k / 2));
      }
      Arrays.fill(bounds, Double.POSITIVE_INFINITY);
      workspace.objectives.bound(rows, 2 * count, bounds);
      for (int k = 0; k < count; k++) {
        if (Double.isFinite(bounds[2 * k]) && Double.isFinite(bounds[2 * k + 1])) {
          span.upper()[from + k] = bounds[2 * k];
          span.lower()[from + k] = -bounds[2 * k + 1];
        }
      }
    }
    return span;
  }
}
