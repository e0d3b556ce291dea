package org.hexagondiff.bound.forward;

import java.util.Arrays;
import org.hexagondiff.bound.rows.Rounding;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.kernel.linearize.Lines;
import org.hexagondiff.kernel.simd.Slack;
import org.hexagondiff.kernel.simd.Width;
import org.hexagondiff.relax.Relaxation;
import org.hexagondiff.relax.Relaxations;

/**
 * Writes the non-linear layers of a trace. A rectifier stays exact, with a hinge wherever its input
 * changes sides. Any other becomes a line, with its gap in the remainder.
 */
final class TraceActivations {
  private final TraceWriter writer;
  private final Hinges hinges;
  private final Band band = new Band();

  /** The ranges of what a curve reads, and its lines over them. */
  private double[] lower = {};

  private double[] upper = {};
  private Lines lines = new Lines(0);

  /** Each neuron's share of a softmax, at the middles of those ranges. */
  private double[] shares = {};

  TraceActivations(TraceWriter writer, Hinges hinges) {
    this.writer = writer;
    this.hinges = hinges;
  }

  /** Comes before a layer is written, and returns false if it may leave its domain or overflow. */
  boolean prepare(Layer layer) {
    if (layer instanceof Layer.Nonlinear curve && !(curve.activation() instanceof Rectifier)) {
      return linearize(curve);
    }
    return !(layer instanceof Layer.Softmax softmax) || linearize(softmax);
  }

  void write(Layer layer, int first, int end) {
    for (int slot = first; slot < end; slot++) {
      if (!(layer instanceof Layer.Nonlinear function)) {
        softmax(slot, (Layer.Softmax) layer);
      } else if (function.activation() instanceof Rectifier rectifier) {
        rectify(slot, rectifier.leak(), function.input());
      } else {
        curve(slot, function.input());
      }
    }
  }

  private void rectify(int slot, double leak, int input) {
    TraceForms from = writer.forms(input);
    int source = writer.slotIn(input, slot);
    double start = from.start.get(source);
    double end = start + from.slope.get(source);
    double remainder = from.forms.remainder[source];
    double reach = from.forms.radius[source] + remainder;
    reach += Slack.SHORT * (reach + Math.abs(start) + Math.abs(end));
    boolean on = start >= reach && end >= reach;
    boolean off = start <= -reach && end <= -reach;
    if (!on && !off) {
      hinges.follow(from, source);
      reach = hinges.error + 2 * remainder;
      on = hinges.values[hinges.lowest] >= reach;
      off = hinges.values[hinges.highest] <= -reach;
    }
    if (!(reach < Rounding.LARGEST)) {
      writer.begin(slot, 0, Double.POSITIVE_INFINITY);
    } else if (off && leak == 0) {
      writer.out.set(slot, 0, 0);
    } else if (on || off) {
      writer.begin(slot, 0, 0);
      writer.add(slot, on ? 1 : leak, input, source);
    } else {
      turn(slot, leak, from, source);
    }
  }

  /**
   * Writes a followed neuron that may change sides. It keeps its side while it is within the error
   * of zero, so that rounding makes no hinges.
   */
  private void turn(int slot, double leak, TraceForms from, int source) {
    double[] values = hinges.values;
    double[] knots = hinges.knots;
    double error = hinges.error;
    int clear = 0;
    while (clear < hinges.last && Math.abs(values[clear]) <= error) {
      clear++;
    }
    boolean on = values[clear] > 0;
    writer.begin(slot, 0, 0);
    writer.out.addLine(slot, on ? 1 : leak, from, source);
    int turns = 0;
    for (int k = 1; k <= hinges.last; k++) {
      if (on ? values[k] < -error : values[k] > error) {
        double slope = hinges.slopes[k - 1];
        double zero = knots[k - 1] - values[k - 1] / slope;
        double place = Math.max(knots[k - 1], Math.min(knots[k], zero));
        int symbol = hinges.at(place, (double) slot / writer.slots.of.length);
        writer.combination.fresh(slot, symbol, (on ? leak - 1 : 1 - leak) * slope);
        on = !on;
        turns++;
      }
      if (k < hinges.last && (on || leak != 0)) {
        writer.combination.fresh(slot, hinges.symbolAt[k], (on ? 1 : leak) * hinges.multiples[k]);
      }
    }
    // A turn misses its zero and its slope, by three errors in all. The wrong side costs two.
    double missed = 4 * (1 + Math.abs(leak)) * (turns + 1) * error;
    double inherited = from.forms.remainder[source] + from.rounding(source, writer.unit, 0);
    writer.out.forms.remainder[slot] += Math.max(1, Math.abs(leak)) * inherited + missed;
  }

  /** Finds the range of each neuron of a tensor, and returns whether all are moderate. */
  private boolean findRanges(int tensor, int size) {
    if (lower.length < Width.padded(size)) {
      lower = new double[Width.padded(size)];
      upper = new double[lower.length];
      shares = new double[lower.length];
      lines = new Lines(size);
    }
    TraceForms from = writer.forms(tensor);
    boolean moderate = true;
    for (int j = 0; j < size; j++) {
      hinges.follow(from, writer.slotOf(tensor, j));
      lower[j] = hinges.least();
      upper[j] = hinges.most();
      moderate &= -Rounding.LARGEST < lower[j] && upper[j] < Rounding.LARGEST;
    }
    return moderate;
  }

  private boolean linearize(Layer.Nonlinear layer) {
    boolean admitted = findRanges(layer.input(), layer.size());
    for (int j = 0; admitted && j < layer.size(); j++) {
      admitted = layer.activation().admits(lower[j], upper[j]);
    }
    if (admitted) {
      Relaxation relaxation = Relaxations.of(layer.activation(), layer.size());
      relaxation.lines(lower, upper, lines);
    }
    return admitted;
  }

  private void curve(int slot, int input) {
    int neuron = writer.slots.neurons[slot];
    double slope = band.aroundLines(lines, neuron, lower[neuron], upper[neuron]);
    writer.begin(slot, band.middle, band.gap);
    writer.add(slot, slope, input, writer.slotIn(input, slot));
  }

  private boolean linearize(Layer.Softmax layer) {
    boolean moderate = findRanges(layer.input(), layer.size());
    int[] starts = layer.starts();
    for (int g = 0; g + 1 < starts.length; g++) {
      double top = Double.NEGATIVE_INFINITY;
      for (int j = starts[g]; j < starts[g + 1]; j++) {
        top = Math.max(top, middle(j));
      }
      double total = 0;
      for (int j = starts[g]; j < starts[g + 1]; j++) {
        shares[j] = Math.exp(middle(j) - top);
        total += shares[j];
      }
      for (int j = starts[g]; j < starts[g + 1]; j++) {
        shares[j] /= total;
      }
    }
    return moderate;
  }

  private double middle(int neuron) {
    return 0.5 * (lower[neuron] + upper[neuron]);
  }

  /**
   * Writes a probability p as its tangent plane. Along a step whose entries are at most d apart,
   * its second derivative is at most {@code p (1 - p) d^2}, and either factor grows by {@code e^d}.
   */
  private void softmax(int slot, Layer.Softmax layer) {
    int neuron = writer.slots.neurons[slot];
    int found = Arrays.binarySearch(layer.starts(), neuron);
    int group = found >= 0 ? found : -found - 2;
    int from = layer.starts()[group];
    int to = layer.starts()[group + 1];
    double share = shares[neuron];
    double spread = 0;
    double sizes = 0;
    double constant = share;
    for (int j = from; j < to; j++) {
      double middle = middle(j);
      spread = Math.max(spread, 2 * Math.max(upper[j] - middle, middle - lower[j]));
      constant -= derivative(neuron, j) * middle;
      sizes += Math.abs(derivative(neuron, j) * middle);
    }
    // This covers an exponent's rounding too: one below -745 gives 0.
    double rounding = 4 * Rounding.sum(to - from);
    double curvature = Math.min(0.25, (Math.min(share, 1 - share) + rounding) * Math.exp(spread));
    double gap = 0.5 * curvature * spread * spread;
    writer.begin(slot, constant, gap + rounding * (gap + 1 + spread + sizes));
    for (int j = from; j < to; j++) {
      writer.add(slot, derivative(neuron, j), layer.input(), writer.slotOf(layer.input(), j));
    }
  }

  private double derivative(int neuron, int by) {
    return shares[neuron] * ((neuron == by ? 1 : 0) - shares[by]);
  }
}
