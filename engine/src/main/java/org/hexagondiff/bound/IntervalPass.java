package org.hexagondiff.bound;

import static org.hexagondiff.bound.Rounding.TINY;

import org.hexagondiff.graph.Float16;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Window;
import org.hexagondiff.kernel.Kernels;
import org.hexagondiff.kernel.product.Intervals;

/**
 * Interval arithmetic through the layers that need no linearization. It finds neurons that are
 * stable without a row, and the allowance for rounding that rows pay at each layer.
 */
final class IntervalPass {
  private static final double HALF_OVERFLOW = 65520;

  final Range[] ranges;
  private final Plan plan;
  private final double gamma;
  private final double largest;
  private final int[] starts;
  private final Intervals in;
  private final Intervals out;
  private final double[] fixedMagnitude;
  private boolean fits;

  IntervalPass(Plan plan) {
    this.plan = plan;
    gamma = plan.rounding.gamma;
    largest = plan.rounding.float32 ? Float.MAX_VALUE / 2 : Rounding.LARGEST;
    ranges = new Range[plan.layers.length];
    for (int tensor = 0; tensor < ranges.length; tensor++) {
      Layer layer = plan.layers[tensor];
      ranges[tensor] =
          new Range(
              plan.needed[tensor] ? layer.size() : 0,
              layer instanceof Layer.Dense dense ? dense.inputSize() : 0,
              layer instanceof Layer.Quantize || layer instanceof Layer.Half);
    }
    starts = new int[plan.widest];
    in = new Intervals(plan.widest);
    out = new Intervals(plan.widest);
    fixedMagnitude = new double[plan.widest];
  }

  /** Starts a pass over a box. Like the other steps, it returns false if a value may overflow. */
  boolean input(double[] lower, double[] upper) {
    Range range = ranges[0];
    fits = true;
    for (int i = 0; i < lower.length; i++) {
      range.lower[i] = lower[i];
      range.upper[i] = upper[i];
      double magnitude = range.magnitude(i);
      range.offset[i] = 0.5 * (lower[i] + upper[i]);
      range.slack[i] = 0.5 * (upper[i] - lower[i]) + gamma * magnitude + TINY;
      fits &= magnitude < largest;
    }
    return fits;
  }

  boolean step(int tensor) {
    Layer layer = plan.layers[tensor];
    if (layer instanceof Layer.Dense dense) {
      dense(tensor, dense);
    } else if (layer instanceof Layer.Convolution convolution) {
      convolution(tensor, convolution);
    } else if (layer instanceof Layer.Sparse sparse) {
      sparse(tensor, sparse);
    } else if (layer instanceof Layer.Sum sum) {
      sum(tensor, sum);
    } else if (layer instanceof Layer.Quantize quantize) {
      quantize(tensor, quantize);
    } else {
      half(tensor, (Layer.Half) layer);
    }
    return fits;
  }

  /** Takes an activation's outputs from its linearization, and adds a runtime's noise. */
  boolean activation(int tensor, int input) {
    Range range = ranges[tensor];
    if (plan.rounding.absolute[tensor] > 0) {
      for (int j = 0; j < range.lower.length; j++) {
        double noise = noise(tensor, ranges[input].magnitude(j));
        range.slack[j] = noise + gamma * (noise + range.magnitude(j));
        range.lower[j] -= range.slack[j];
        range.upper[j] += range.slack[j];
      }
    }
    for (int j = 0; j < range.lower.length; j++) {
      fits &= range.lower[j] > -largest && range.upper[j] < largest;
    }
    return fits;
  }

  private double noise(int tensor, double magnitude) {
    return plan.rounding.relative[tensor] * magnitude + plan.rounding.absolute[tensor];
  }

  private double slack(int tensor, double magnitude) {
    double noise = noise(tensor, magnitude);
    fits &= magnitude + noise < largest;
    return noise + gamma * (magnitude + noise) + TINY;
  }

  private void load(int k, int start, double lower, double upper) {
    starts[k] = start;
    in.centre[k] = 0.5 * (lower + upper);
    in.radius[k] = 0.5 * (upper - lower) + TINY;
    in.magnitude[k] = Range.magnitude(lower, upper) + TINY;
  }

  private void dense(int tensor, Layer.Dense layer) {
    Range source = ranges[layer.input()];
    Range range = ranges[tensor];
    int size = layer.size();
    int fixed = 0;
    int live = 0;
    for (int i = 0; i < source.lower.length; i++) {
      double value = source.lower[i];
      if (value != source.upper[i]) {
        range.live[live] = i;
        range.liveWeights[live++] = i * size;
      } else if (value != 0) {
        load(fixed++, i * size, value, value);
      }
    }
    range.liveCount = live;
    Kernels.products().enclose(layer.weights(), starts, in, fixed, out, size);
    for (int j = 0; j < size; j++) {
      range.offset[j] = layer.bias()[j] + out.centre[j];
      fixedMagnitude[j] = Math.abs(layer.bias()[j]) + out.magnitude[j];
    }
    for (int k = 0; k < live; k++) {
      load(k, range.liveWeights[k], source.lower[range.live[k]], source.upper[range.live[k]]);
    }
    Kernels.products().enclose(layer.weights(), starts, in, live, out, size);
    for (int j = 0; j < size; j++) {
      store(tensor, j, j, fixedMagnitude[j]);
    }
  }

  private void store(int tensor, int neuron, int sum, double offsetMagnitude) {
    Range range = ranges[tensor];
    double slack = slack(tensor, out.magnitude[sum] + offsetMagnitude);
    double centre = range.offset[neuron] + out.centre[sum];
    range.slack[neuron] = slack;
    range.lower[neuron] = centre - (out.radius[sum] + slack);
    range.upper[neuron] = centre + (out.radius[sum] + slack);
  }

  private void convolution(int tensor, Layer.Convolution layer) {
    Window window = layer.window();
    int positions = window.outputPositions();
    int channels = window.outputsPerGroup();
    for (int group = 0; group < window.groups(); group++) {
      for (int position = 0; position < positions; position++) {
        int count = loadField(ranges[layer.input()], window, group, position);
        Kernels.products().enclose(layer.weights(), starts, in, count, out, channels);
        for (int c = 0; c < channels; c++) {
          int channel = group * channels + c;
          int neuron = channel * positions + position;
          ranges[tensor].offset[neuron] = layer.bias()[channel];
          store(tensor, neuron, c, Math.abs(layer.bias()[channel]));
        }
      }
    }
  }

  private int loadField(Range source, Window window, int group, int position) {
    int channels = window.inputsPerGroup();
    int positions = window.inputPositions();
    int stride = window.outputChannels();
    int count = 0;
    for (int tap = 0; tap < window.taps(); tap++) {
      int read = Fields.source(window, position, tap);
      if (read != Fields.OUTSIDE) {
        int neuron = group * channels * positions + read;
        int weight = window.weightIndex(tap, 0, group * window.outputsPerGroup());
        for (int c = 0; c < channels; c++, neuron += positions, weight += stride) {
          if (!source.isZero(neuron)) {
            load(count++, weight, source.lower[neuron], source.upper[neuron]);
          }
        }
      }
    }
    return count;
  }

  private void sparse(int tensor, Layer.Sparse layer) {
    Range source = ranges[layer.input()];
    Range range = ranges[tensor];
    for (int j = 0; j < layer.size(); j++) {
      double bias = layer.bias()[j];
      double lower = bias;
      double upper = bias;
      double magnitude = Math.abs(bias);
      // A side whose terms are all zero is exact, which keeps the maximum of dead neurons dead.
      boolean lowerIsZero = bias == 0;
      boolean upperIsZero = bias == 0;
      for (int k = layer.starts()[j]; k < layer.starts()[j + 1]; k++) {
        int i = layer.columns()[k];
        double weight = layer.weights()[k];
        double low = weight > 0 ? source.lower[i] : source.upper[i];
        double high = weight > 0 ? source.upper[i] : source.lower[i];
        lower += weight * low;
        upper += weight * high;
        magnitude += Math.abs(weight) * source.magnitude(i);
        lowerIsZero &= low == 0;
        upperIsZero &= high == 0;
      }
      range.offset[j] = bias;
      widen(tensor, j, lower, lowerIsZero, upper, upperIsZero, magnitude);
    }
  }

  private void sum(int tensor, Layer.Sum layer) {
    Range left = ranges[layer.left()];
    Range right = ranges[layer.right()];
    for (int j = 0; j < layer.size(); j++) {
      double lower = left.lower[j] + right.lower[j];
      double upper = left.upper[j] + right.upper[j];
      widen(
          tensor, j, lower, lower == 0, upper, upper == 0, left.magnitude(j) + right.magnitude(j));
    }
  }

  private void widen(
      int tensor,
      int neuron,
      double lower,
      boolean lowerIsZero,
      double upper,
      boolean upperIsZero,
      double magnitude) {
    Range range = ranges[tensor];
    double slack = slack(tensor, magnitude);
    boolean real = !plan.rounding.float32;
    range.slack[neuron] = slack;
    range.lower[neuron] = lowerIsZero && real ? 0 : lower - slack;
    range.upper[neuron] = upperIsZero && real ? 0 : upper + slack;
  }

  private void quantize(int tensor, Layer.Quantize layer) {
    Range source = ranges[layer.input()];
    for (int j = 0; j < layer.size(); j++) {
      double step = layer.steps()[j];
      double least = Math.ceil(Math.nextDown(Math.nextDown(source.lower[j] / step) - 0.5));
      double most = Math.floor(Math.nextUp(Math.nextUp(source.upper[j] / step) + 0.5));
      rounded(tensor, j, source, least * step, most * step, least == most, 0.5 * step);
    }
  }

  private void half(int tensor, Layer.Half layer) {
    Range source = ranges[layer.input()];
    for (int j = 0; j < layer.size(); j++) {
      double magnitude = source.magnitude(j) + noise(tensor, source.magnitude(j));
      fits &= magnitude < HALF_OVERFLOW;
      double least = Float16.round(source.lower[j]);
      double most = Float16.round(source.upper[j]);
      double halfStep = Math.scalb(1.0, Math.max(Math.getExponent(magnitude), -14) - 11);
      rounded(tensor, j, source, least, most, least == most, halfStep);
    }
  }

  private void rounded(
      int tensor, int j, Range source, double least, double most, boolean single, double halfStep) {
    Range range = ranges[tensor];
    double slack = slack(tensor, source.magnitude(j) + halfStep);
    // A runtime that rounds twice, or not at all, may leave the grid point that the reals pick.
    boolean real = !plan.rounding.float32;
    range.pinned[j] = single && real;
    range.offset[j] = range.pinned[j] ? least : 0;
    range.slack[j] = range.pinned[j] ? slack : halfStep + slack;
    if (real) {
      range.lower[j] = least == 0 ? 0 : least - slack;
      range.upper[j] = most == 0 ? 0 : most + slack;
    } else {
      range.lower[j] = source.lower[j] - range.slack[j];
      range.upper[j] = source.upper[j] + range.slack[j];
    }
  }
}
