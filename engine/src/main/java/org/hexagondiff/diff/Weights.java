package org.hexagondiff.diff;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.LayerParts;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Numbers;
import org.hexagondiff.graph.Window;
import org.jspecify.annotations.Nullable;

/**
 * The numbers of a linear step. Each output channel's weights count as multiplied by its gain: the
 * largest factor with which a later step reads the channel. That folds a normalisation into them.
 */
final class Weights {
  private static final Window.Axis POINT = new Window.Axis(1, 1, 1, 1, 1, 0);

  /** Equal for layers that read alike. A dense layer is a convolution of one position. */
  final Window window;

  final int positions;

  /** In the order of {@link Window#weightIndex}. */
  final Numbers values;

  final double[] gains;

  /** The nodes that make up the gains. */
  final List<String> scales = new ArrayList<>();

  double[] bias;

  /** The sizes of the terms that went into each bias, beyond its own. */
  final double[] foldedMagnitudes;

  /** The input's neurons that are read, if a border of zeros is left out. */
  final int @Nullable [] inside;

  Weights(Node node, Layer input) {
    Border border = null;
    if (node.layer() instanceof Layer.Convolution layer) {
      border = Border.of(layer.window(), input);
      window = normal(border == null ? layer.window() : border.window());
      values = layer.numbers();
      bias = layer.bias();
    } else {
      Layer.Dense layer = (Layer.Dense) node.layer();
      window = new Window(layer.inputSize(), layer.size(), 1, POINT, POINT);
      values = layer.numbers();
      bias = layer.bias();
    }
    inside = border == null ? null : border.inside();
    positions = window.outputPositions();
    gains = new double[bias.length];
    foldedMagnitudes = new double[bias.length];
  }

  /** Takes each bias to be the sum of terms that are lost, with this share of the median's size. */
  void assumeFolded(double share) {
    double[] sizes = new double[bias.length];
    Arrays.setAll(sizes, c -> Math.abs(bias[c]));
    Arrays.sort(sizes);
    Arrays.fill(foldedMagnitudes, share * sizes[(sizes.length - 1) / 2]);
  }

  private static Window normal(Window window) {
    Window.Axis rows = normal(window.rows());
    Window.Axis columns = normal(window.columns());
    if (isPoint(rows) && isPoint(columns)) {
      int positions = window.outputPositions();
      rows = POINT;
      columns = new Window.Axis(positions, positions, 1, 1, 1, 0);
    } else if (isPoint(columns) && columns.input() == 1) {
      columns = rows;
      rows = POINT;
    }
    return new Window(
        window.inputChannels(), window.outputChannels(), window.groups(), rows, columns);
  }

  private static Window.Axis normal(Window.Axis a) {
    int stride = a.output() == 1 ? 1 : a.stride();
    int dilation = a.taps() == 1 ? 1 : a.dilation();
    return new Window.Axis(a.input(), a.output(), a.taps(), stride, dilation, a.padding());
  }

  /** Whether each output along an axis reads the input in its own place, and no other. */
  static boolean isPoint(Window.Axis axis) {
    return axis.taps() == 1
        && axis.padding() == 0
        && axis.input() == axis.output()
        && (axis.stride() == 1 || axis.output() == 1);
  }

  /** Whether it is a plain matrix, whose inputs may come in any order. */
  boolean isDense() {
    return window.inputPositions() == 1
        && positions == 1
        && window.taps() == 1
        && window.groups() == 1;
  }

  /** Whether some tap reads the padding. */
  boolean isPadded() {
    for (Window.Axis axis : List.of(window.rows(), window.columns())) {
      if (axis.padding() > 0 || axis.source(axis.output() - 1, axis.taps() - 1) >= axis.input()) {
        return true;
      }
    }
    return false;
  }

  /** The first reader gives the sign, since a maximum reads a channel with both. */
  void noteGain(int channel, double factor) {
    double gain = gains[channel];
    if (Math.abs(factor) > Math.abs(gain)) {
      gains[channel] = Math.copySign(factor, gain == 0 ? factor : gain);
    }
  }

  /** Notes the nodes that scale among those between this step and a reader, the last first. */
  void noteScales(List<Node> path) {
    for (int k = path.size() - 1; k >= 0; k--) {
      Node node = path.get(k);
      if (!node.stored().isEmpty() && !scales.contains(node.name()) && scales(node.layer())) {
        scales.add(node.name());
      }
    }
  }

  private static boolean scales(Layer layer) {
    for (double weight : LayerParts.of(layer).weights()) {
      if (weight != 1) {
        return true;
      }
    }
    return false;
  }

  /** Whether two layers' own outputs are comparable: no scale or bias is in one of them alone. */
  boolean isFoldedLike(Weights other) {
    double[] none = new double[bias.length];
    return Arrays.equals(gains, other.gains)
        && Arrays.equals(bias, none) == Arrays.equals(other.bias, none);
  }

  /** The input channel that the weight at an index multiplies. */
  int inputOf(int index) {
    int outputs = bias.length;
    int group = index % outputs / window.outputsPerGroup();
    return group * window.inputsPerGroup() + index / outputs % window.inputsPerGroup();
  }

  /** Moves a shift of each input channel into the bias. There must be no padding. */
  void foldShifts(double[] shifts) {
    bias = Arrays.copyOf(bias, bias.length);
    for (int k = 0; k < values.length(); k++) {
      double part = values.at(k) * shifts[inputOf(k)];
      bias[k % bias.length] += part;
      foldedMagnitudes[k % bias.length] += Math.abs(part);
    }
  }

  /** The settings in which two layers differ, in words. */
  String geometryAgainst(Weights other) {
    List<String> ours = settings(window);
    List<String> theirs = settings(other.window);
    List<String> changes = new ArrayList<>();
    for (int k = 0; k < ours.size(); k += 2) {
      if (!ours.get(k + 1).equals(theirs.get(k + 1))) {
        changes.add(ours.get(k) + " " + ours.get(k + 1) + " becomes " + theirs.get(k + 1));
      }
    }
    return String.join(", ", changes);
  }

  private static List<String> settings(Window window) {
    Window.Axis rows = window.rows();
    Window.Axis columns = window.columns();
    return List.of(
        "kernel", rows.taps() + "x" + columns.taps(),
        "stride", rows.stride() + "x" + columns.stride(),
        "dilation", rows.dilation() + "x" + columns.dilation(),
        "leading pad", rows.padding() + "x" + columns.padding(),
        "group count", Integer.toString(window.groups()),
        "input", dimensions(window.inputChannels(), rows.input(), columns.input()),
        "output", dimensions(window.outputChannels(), rows.output(), columns.output()));
  }

  private static String dimensions(int channels, int rows, int columns) {
    return rows * columns == 1 ? Integer.toString(channels) : channels + "x" + rows + "x" + columns;
  }
}
