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
  private final Workspace workspace;
  private final Lines outputs;
  private final Lines read;
  private double from;
  private double to;

  /** For each neuron of a tensor, a line above it and one above its negative. */
  private final class Lines {
    final Objective[] rows;

    /** The most that each line reaches between {@link #from} and {@link #to}. */
    final double[] peaks;

    final double[] slopes;

    Lines(Graph graph, int tensor) {
      rows = new Objective[2 * graph.layer(tensor).size()];
      Arrays.setAll(rows, k -> new Objective(new Form(1, 0).plus(1 - k % 2 * 2, tensor, k / 2)));
      peaks = new double[rows.length];
      slopes = new double[rows.length];
    }

    void find(boolean bounded, int parameter) {
      Arrays.fill(peaks, Double.POSITIVE_INFINITY);
      for (int first = 0; bounded && first < rows.length; first += workspace.block()) {
        int end = Math.min(first + workspace.block(), rows.length);
        double[] bounds = Arrays.copyOfRange(peaks, first, end);
        workspace.objectives.bound(Arrays.copyOfRange(rows, first, end), end - first, bounds);
        for (int k = first; k < end; k++) {
          peaks[k] = bounds[k - first];
          slopes[k] = workspace.objectives.slope(k - first, parameter);
        }
      }
    }

    Span within(double start, double end) {
      Span span = new Span(new double[rows.length / 2], new double[rows.length / 2]);
      for (int j = 0; j < span.size(); j++) {
        span.upper()[j] = most(2 * j, start, end);
        span.lower()[j] = -most(2 * j + 1, start, end);
      }
      return span;
    }

    /** A line falls from its peak. The factor covers two roundings, and the last term the third. */
    private double most(int row, double start, double end) {
      double fall = slopes[row] * (slopes[row] > 0 ? to - end : from - start) * (1 - 0x1p-50);
      double lowered = peaks[row] - fall + (0x1p-51 * Math.abs(peaks[row] - fall) + 1e-300);
      return lowered < peaks[row] ? lowered : peaks[row];
    }
  }

  SmoothSide(Graph graph, int readTensor, BooleanSupplier stop) {
    Pair.Ends ends = new Pair.Ends(graph.output(), graph.logits());
    Pair alone = new Pair(graph.nodes(), List.of(), ends, ends);
    int[] wanted = {graph.output(), readTensor};
    workspace =
        new Workspace(new Plan(alone, wanted, graph.nodes().size(), RuntimeModel.REAL), stop);
    outputs = new Lines(graph, graph.output());
    read = readTensor == graph.output() ? outputs : new Lines(graph, readTensor);
  }

  /** Makes a pass over a range. Its limits are infinite if that overflows or is stopped. */
  @SuppressWarnings("ReferenceEquality") // One tensor has one set of lines.
  void pass(SweepPlan plan, SegmentRange range) {
    from = range.from();
    to = range.to();
    boolean bounded = workspace.root(plan.point(from), plan.point(to)) == Pass.LINEARIZED;
    outputs.find(bounded, plan.parameter());
    if (read != outputs) {
      read.find(bounded, plan.parameter());
    }
  }

  /** The limits on a part of the last pass's range. */
  @SuppressWarnings("ReferenceEquality") // One tensor has one set of lines.
  Span.Ends within(double start, double end) {
    Span span = outputs.within(start, end);
    return new Span.Ends(span, read == outputs ? span : read.within(start, end));
  }
}
