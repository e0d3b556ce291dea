package org.hexagondiff.onnx.operator.reduction;

import java.util.Arrays;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Window;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.operator.linear.Sliding;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Indexing;

/**
 * A MaxPool of a large image, one axis at a time. Convolutions pick and subtract its taps, so that
 * nothing is stored for each window.
 */
final class ImageMaximum {
  /** From so many taps in all, listing them costs more memory than the model's other layers. */
  private static final long TAPS = 1 << 22;

  private final NodeCall call;
  private final GraphBuilder graph;

  ImageMaximum(NodeCall call) {
    this.call = call;
    graph = call.graph;
  }

  boolean suits(Computed x, Sliding sliding) {
    Window.Axis rows = sliding.rows();
    Window.Axis columns = sliding.columns();
    return x.rank() == 4
        && x.shape()[0] == 1
        && (double) x.shape()[1] * rows.output() * columns.output() * rows.taps() * columns.taps()
            >= TAPS
        && isPlain(rows)
        && isPlain(columns)
        && !graph.isMasked(x.tensor());
  }

  /** Whether the windows are short, and each that reads the padding also reads the edge. */
  private static boolean isPlain(Window.Axis axis) {
    return axis.dilation() == 1
        && axis.taps() <= 16
        && axis.padding() < axis.taps()
        && axis.source(axis.output() - 1, 0) < axis.input();
  }

  Computed of(Computed x, Sliding sliding) {
    boolean zeroLoses =
        graph.layer(x.tensor()) instanceof Layer.Nonlinear last
            && last.activation().equals(Rectifier.RELU);
    return along(along(x, 2, sliding.rows(), zeroLoses), 3, sliding.columns(), zeroLoses);
  }

  private Computed along(Computed x, int axis, Window.Axis slide, boolean zeroLoses) {
    int length = slide.source(slide.output() - 1, slide.taps() - 1) + slide.padding() + 1;
    if (!zeroLoses && (slide.padding() > 0 || length > slide.input())) {
      int[] visited = call.budget.ints(length);
      Arrays.setAll(visited, i -> Math.max(0, Math.min(slide.input() - 1, i - slide.padding())));
      Computed edged =
          (Computed) call.rearranged(x, new Indexing(call.budget, x.shape()).visit(axis, visited));
      return along(
          edged,
          axis,
          new Window.Axis(length, slide.output(), slide.taps(), slide.stride(), 1, 0),
          false);
    }
    int channels = x.shape()[1];
    int across = x.shape()[5 - axis];
    Window.Axis still = new Window.Axis(across, across, 1, 1, 1, 0);
    Window window =
        new Window(
            channels, channels, channels, axis == 2 ? slide : still, axis == 2 ? still : slide);
    int best = taps(x, window, 0, -1);
    for (int tap = 1; tap < slide.taps(); tap++) {
      int lead =
          tap == 1 ? taps(x, window, 0, 1) : graph.sum(call.name, best, taps(x, window, -1, tap));
      best =
          graph.sum(
              call.name, taps(x, window, tap, -1), graph.activate(call.name, lead, Rectifier.RELU));
    }
    return x.picked(
        new int[] {1, channels, window.rows().output(), window.columns().output()}, best);
  }

  /** One tap of each window less another; -1 leaves either out. */
  private int taps(Computed x, Window window, int plus, int minus) {
    int channels = window.inputChannels();
    double[] weights = call.budget.doubles((long) window.taps() * channels);
    Arrays.setAll(weights, k -> k / channels == plus ? 1 : k / channels == minus ? -1 : 0);
    double[] bias = call.budget.doubles(channels);
    return graph.add(call.name, new Layer.Convolution(x.tensor(), window, weights, bias));
  }
}
