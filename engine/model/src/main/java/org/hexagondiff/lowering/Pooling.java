package org.hexagondiff.lowering;

import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.Window;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Pools over one or two spatial axes. */
public final class Pooling {
  /** From so many taps in all, listing them costs more memory than the model's other layers. */
  private static final long MANY_TAPS = 1 << 20;

  private Pooling() {}

  /** A mean divides by the taps on the input, or also by those on the padding. */
  public static Computed of(
      NodeBuilder node, Aggregate aggregate, Value x, Kernel kernel, boolean countsPadding) {
    int axes = Kernel.axes(x.shape());
    Window window = kernel.window(x.shape(), x.shape()[1], x.shape()[1]);
    Window.Axis rows = window.rows();
    Window.Axis columns = window.columns();
    int[] shape = Kernel.outputShape(x.shape(), window);
    int size = Shapes.size(shape);
    int taps = Shapes.dimension((long) rows.taps() * columns.taps());
    if (aggregate == Aggregate.MAX
        && x instanceof Computed image
        && axes == 2
        && shape[0] == 1
        && (long) size * taps >= MANY_TAPS
        && isPlain(rows)
        && isPlain(columns)
        && !node.graph.isMasked(image.tensor())) {
      return ofLargeImage(node, node.ordered(image), window);
    }
    int height = rows.input() + (axes == 2 ? kernel.pads()[2] : 0);
    int width = columns.input() + kernel.pads()[2 * axes - 1];
    int[] members = node.budget.ints((long) size * taps);
    int[] starts = node.budget.ints(size + 1L);
    int[] counts = node.budget.ints(size);
    int filled = 0;
    for (int g = 0; g < size; g++) {
      int plane = g / columns.output() / rows.output();
      for (int tap = 0; tap < taps; tap++) {
        int row = rows.source(g / columns.output() % rows.output(), tap / columns.taps());
        int column = columns.source(g % columns.output(), tap % columns.taps());
        if (row >= 0 && row < rows.input() && column >= 0 && column < columns.input()) {
          members[filled++] = (plane * rows.input() + row) * columns.input() + column;
          counts[g]++;
        } else if (countsPadding && row < height && column < width) {
          counts[g]++;
        }
      }
      if (counts[g] == 0) {
        throw new Refusal("a window lies wholly in the padding");
      }
      starts[g + 1] = filled;
    }
    return aggregate.of(node, x, shape, starts, members, counts);
  }

  /**
   * The maximum, one axis at a time. Convolutions pick and subtract its taps, so that nothing is
   * stored for each window.
   */
  private static Computed ofLargeImage(NodeBuilder node, Computed x, Window window) {
    boolean nonNegative =
        node.graph.layer(x.tensor()) instanceof Layer.Nonlinear last
            && last.activation().equals(Rectifier.RELU);
    Computed rows = along(node, x, 2, window.rows(), nonNegative);
    return along(node, rows, 3, window.columns(), nonNegative);
  }

  /** Whether the windows are short, and each that reads the padding also reads the edge. */
  private static boolean isPlain(Window.Axis axis) {
    return axis.dilation() == 1
        && axis.taps() <= 16
        && axis.padding() < axis.taps()
        && axis.source(axis.output() - 1, 0) < axis.input();
  }

  private static Computed along(
      NodeBuilder node, Computed x, int axis, Window.Axis slide, boolean nonNegative) {
    int length = slide.source(slide.output() - 1, slide.taps() - 1) + slide.padding() + 1;
    if (!nonNegative && (slide.padding() > 0 || length > slide.input())) {
      int[] visited =
          node.budget.ints(
              length, i -> Math.max(0, Math.min(slide.input() - 1, i - slide.padding())));
      Computed edged = (Computed) node.along(x, axis, visited);
      return along(
          node,
          edged,
          axis,
          new Window.Axis(length, slide.output(), slide.taps(), slide.stride(), 1, 0),
          false);
    }
    int channels = x.shape()[1];
    Window.Axis still = Window.Axis.pointwise(x.shape()[5 - axis]);
    Window window =
        new Window(
            channels, channels, channels, axis == 2 ? slide : still, axis == 2 ? still : slide);
    int best = taps(node, x, window, 0, -1);
    for (int tap = 1; tap < slide.taps(); tap++) {
      int excess =
          tap == 1
              ? taps(node, x, window, 0, 1)
              : node.graph.sum(node.name, best, taps(node, x, window, -1, tap));
      best =
          node.graph.sum(
              node.name,
              taps(node, x, window, tap, -1),
              node.graph.activate(node.name, excess, Rectifier.RELU));
    }
    return x.picked(
        new int[] {1, channels, window.rows().output(), window.columns().output()}, best);
  }

  /** One tap of each window less another; -1 leaves either out. */
  private static int taps(NodeBuilder node, Computed x, Window window, int plus, int minus) {
    int channels = window.inputChannels();
    double[] weights =
        node.budget.doubles(
            (long) window.taps() * channels,
            k -> k / channels == plus ? 1 : k / channels == minus ? -1 : 0);
    double[] bias = node.budget.doubles(channels);
    return node.graph.add(node.name, new Layer.Convolution(x.tensor(), window, weights, bias));
  }
}
