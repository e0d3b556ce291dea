package org.hexagondiff.eval;

import java.util.Arrays;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Terms;

/**
 * The cells in which an input can move before a quantiser that reads it alone changes its level. It
 * ignores saturation and rounding, so it guides a search and proves nothing.
 */
public final class InputGrid {
  private final Graph graph;
  private final double[] widths;
  private final double[] origins;
  private boolean present;

  public InputGrid(Graph graph) {
    this.graph = graph;
    widths = new double[graph.inputSize()];
    origins = new double[widths.length];
    update();
  }

  /** Reads the graph's numbers anew. */
  public void update() {
    Arrays.fill(widths, 0);
    present = false;
    for (int t = 1; t < graph.nodes().size(); t++) {
      if (graph.layer(t) instanceof Layer.Quantize quantize) {
        Terms row = new Terms();
        for (int j = 0; j < quantize.size(); j++) {
          trace(row, quantize, j);
        }
        return;
      }
    }
  }

  /** Follows a neuron back through scalings and clips, and notes its grid if it meets an input. */
  private void trace(Terms row, Layer.Quantize quantize, int neuron) {
    double width = quantize.steps()[neuron];
    double origin = 0;
    for (int t = quantize.input(); t > 0; t = graph.layer(t).inputs()[0]) {
      if (graph.layer(t) instanceof Layer.Affine affine && row.of(affine, neuron) == 1) {
        width /= Math.abs(row.weights[0]);
        origin = (origin - row.bias) / row.weights[0];
        neuron = row.columns[0];
      } else if (!NonlinearEvaluator.isRelu(graph.layer(t))) {
        return;
      }
    }
    if (Double.isFinite(width + origin)) {
      widths[neuron] = width;
      origins[neuron] = origin;
      present = true;
    }
  }

  /** Whether any input has cells. */
  public boolean isPresent() {
    return present;
  }

  /** The width of an input's cells, or 0 if it has none. */
  public double width(int input) {
    return widths[input];
  }

  /** The middle of the cell that holds a value, for an input that has cells. */
  public double middle(int input, double value) {
    return origins[input] + Math.rint((value - origins[input]) / widths[input]) * widths[input];
  }
}
