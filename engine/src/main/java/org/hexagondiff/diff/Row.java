package org.hexagondiff.diff;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.jspecify.annotations.Nullable;

/** One number that a step reads: multiples of earlier steps' neurons, and a shift. It is reused. */
final class Row {
  /** A layer that a row passed, with the numbers that it met there. */
  record Passage(String node, double scale, double shift) {}

  int count;

  /** The {@link Step#label}s of its terms, in rising order. */
  long[] labels = new long[8];

  double[] factors = new double[8];
  final Shifts shift = new Shifts();

  /** Whether every number of every row so far is the real one. */
  boolean exact = true;

  private boolean notesGains;
  private @Nullable List<Passage> passages;

  void read(Step step, int operand, int row) {
    count = 0;
    shift.clear();
    int tensor = step.operands[operand];
    if (step.kind == Step.Kind.SUM) {
      pass(step.form, tensor, row, 1);
    } else {
      add(step.form, tensor, step.neuron(operand, row), 1);
    }
    for (int k = 1; k < count; k++) {
      if (labels[k - 1] >= labels[k]) {
        sort();
        break;
      }
    }
  }

  /** Reads a row, and returns the layers behind it, the earliest first. */
  List<Passage> trace(Step step, int operand, int row) {
    List<Passage> found = new ArrayList<>();
    passages = found;
    read(step, operand, row);
    passages = null;
    return found;
  }

  /** Tells each linear source by how much a step scales its channels. */
  void noteGains(Step step) {
    boolean wanted = false;
    for (Step source : step.sources) {
      wanted |= source.weights != null;
    }
    notesGains = true;
    for (int k = 0; wanted && k < step.operands.length; k++) {
      for (int row = 0, run = step.run(k); row < step.rows(k); row += run) {
        read(step, k, row);
      }
    }
    notesGains = false;
  }

  boolean hasTermsOf(Row other) {
    return Arrays.equals(labels, 0, count, other.labels, 0, other.count);
  }

  /** A number that rows with the same terms share. */
  long hash() {
    long hash = count;
    for (int k = 0; k < count; k++) {
      hash = Long.rotateLeft((hash ^ labels[k]) * 0x9E3779B97F4A7C15L, 29);
    }
    return hash;
  }

  private void add(NormalForm form, int tensor, int neuron, double factor) {
    Step source = form.stepAt(tensor);
    if (source == null) {
      pass(form, tensor, neuron, factor);
      return;
    }
    Weights weights = source.weights;
    if (weights == null) {
      term(source.label(neuron), factor);
      return;
    }
    int channel = neuron / weights.positions;
    if (notesGains) {
      weights.noteGain(channel, factor);
      return;
    }
    shift(form.node(tensor), 1, factor, weights.bias[channel]);
    shift.addLost(Math.abs(factor) * weights.foldedMagnitudes[channel]);
    double gain = weights.gains[channel];
    double rest = factor == gain ? 1 : factor / gain;
    exact &= factor == gain || (isExactProduct(rest, gain) && rest * gain == factor);
    term(source.label(neuron), rest);
  }

  private void pass(NormalForm form, int tensor, int neuron, double factor) {
    Node node = form.node(tensor);
    Layer layer = node.layer();
    if (layer instanceof Layer.Sparse rows) {
      double scale = 1;
      for (int k = rows.starts()[neuron]; k < rows.starts()[neuron + 1]; k++) {
        scale = rows.weights()[k];
        add(form, rows.input(), rows.columns()[k], times(factor, scale));
      }
      shift(node, scale, factor, rows.bias()[neuron]);
    } else if (layer instanceof Layer.Convolution scaling) {
      int channel = neuron / scaling.window().outputPositions();
      add(form, scaling.input(), neuron, times(factor, scaling.weights()[channel]));
      shift(node, scaling.weights()[channel], factor, scaling.bias()[channel]);
    } else {
      Layer.Sum sum = (Layer.Sum) layer;
      add(form, sum.left(), neuron, factor);
      add(form, sum.right(), neuron, factor);
      shift(node, 1, factor, 0);
    }
  }

  private void shift(Node node, double scale, double factor, double bias) {
    exact &= node.derivation().isEmpty();
    if (bias != 0) {
      double part = times(factor, bias);
      exact &= shift.add(part);
    }
    if (passages != null) {
      passages.add(new Passage(scale == 1 ? node.biasNode() : node.name(), scale, bias));
    }
  }

  private void term(long label, double factor) {
    if (factor == 0 || notesGains) {
      return;
    }
    if (count == labels.length) {
      labels = Arrays.copyOf(labels, 2 * count);
      factors = Arrays.copyOf(factors, 2 * count);
    }
    labels[count] = label;
    factors[count++] = factor;
  }

  /** Orders the terms, and adds up those of one neuron. Shell's sort needs no memory. */
  private void sort() {
    for (int gap = count / 3 + 1; ; gap = gap / 3 + 1) {
      for (int k = gap; k < count; k++) {
        long label = labels[k];
        double factor = factors[k];
        int at = k;
        for (; at >= gap && labels[at - gap] > label; at -= gap) {
          labels[at] = labels[at - gap];
          factors[at] = factors[at - gap];
        }
        labels[at] = label;
        factors[at] = factor;
      }
      if (gap == 1) {
        break;
      }
    }
    int all = count;
    count = 0;
    for (int k = 0; k < all; ) {
      long label = labels[k];
      double factor = factors[k++];
      while (k < all && labels[k] == label) {
        factor = plus(factor, factors[k++]);
      }
      term(label, factor);
    }
  }

  private double times(double a, double b) {
    exact &= isExactProduct(a, b);
    return a * b;
  }

  private double plus(double a, double b) {
    double sum = a + b;
    exact &= a == 0 || (sum - a == b && sum - b == a);
    return sum;
  }

  /** Whether a product surely does not round: that of two float32 numbers fits a double. */
  static boolean isExactProduct(double a, double b) {
    return Math.abs(a) == 1 || Math.abs(b) == 1 || ((float) a == a && (float) b == b);
  }
}
