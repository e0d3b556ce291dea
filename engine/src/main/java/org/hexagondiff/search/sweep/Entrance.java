package org.hexagondiff.search.sweep;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.hexagondiff.eval.WeightedSums;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Prefix;
import org.hexagondiff.graph.Recipe;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.query.Box;
import org.jspecify.annotations.Nullable;

/**
 * The quantisers through which alone a network sees its input, with what each of their neurons
 * reads as an exact function of the one parameter.
 *
 * @param behind the tensors that are computed from them
 */
record Entrance(List<Gate> gates, BitSet behind) {
  /** One of the quantisers. */
  @SuppressWarnings("ArrayRecordComponent")
  record Gate(int tensor, Ramp[] ramps, double[] steps) {
    boolean saturatesLike(Gate other) {
      return IntStream.range(0, steps.length)
          .allMatch(j -> ramps[j].saturatesLike(other.ramps[j], steps[j]));
    }
  }

  /** Null unless every path from the input meets a quantiser after only exact clamped lines. */
  static @Nullable Entrance of(Graph graph, Box box, BooleanSupplier stop) {
    if (!graph.quantises()) {
      return null;
    }
    Entrance entrance = traced(graph, box, null, stop);
    Prefix clip = graph.prefix();
    if (entrance == null
        || clip == null
        || (inward(clip.lowest(), 1) == clip.lowest()
            && inward(clip.highest(), -1) == clip.highest())) {
      return entrance;
    }
    // Bounds allow for a limit that was rounded, but exact levels must not depend on its last bit.
    Entrance inner = traced(graph, box, clip, stop);
    return inner != null
            && IntStream.range(0, inner.gates.size())
                .allMatch(k -> inner.gates.get(k).saturatesLike(entrance.gates.get(k)))
        ? entrance
        : null;
  }

  /** A clip's limit that is no float32 may stand for a decimal up to the next double. */
  private static double inward(double limit, int direction) {
    return (float) limit == limit
        ? limit
        : Math.nextAfter(limit, direction * Double.POSITIVE_INFINITY);
  }

  private static @Nullable Entrance traced(
      Graph graph, Box box, @Nullable Prefix narrowed, BooleanSupplier stop) {
    Tracer tracer = new Tracer(graph, box);
    BitSet behind = new BitSet();
    for (int t = 0; t < graph.nodes().size(); t++) {
      int[] inputs = graph.layer(t).inputs();
      long moving = Arrays.stream(inputs).filter(tracer.ramps::containsKey).count();
      tracer.tensor = t;
      if (t > 0 && moving == 0) {
        behind.set(t);
      } else if (moving < inputs.length || stop.getAsBoolean() || !graph.layer(t).accept(tracer)) {
        return null;
      }
      if (narrowed != null && t == narrowed.last()) {
        Ramp[] inputRamps = tracer.read(t);
        double lowest = inward(narrowed.lowest(), 1);
        double highest = inward(narrowed.highest(), -1);
        Arrays.setAll(inputRamps, j -> inputRamps[j].clampedAt(lowest, highest));
      }
    }
    boolean leaks =
        tracer.ramps.containsKey(graph.output()) || tracer.ramps.containsKey(graph.logits());
    return leaks ? null : new Entrance(tracer.gates, behind);
  }

  /** Follows the parameter through one layer, or answers false. */
  private static final class Tracer implements Layer.Visitor<Boolean> {
    /** Exact arithmetic is slow, so a long way to the quantisers is left to the search. */
    private static final int MOST_TERMS = 1 << 21;

    final Map<Integer, Ramp[]> ramps = new HashMap<>();
    final List<Gate> gates = new ArrayList<>();
    private final Graph graph;
    private final Box box;
    private int terms;
    int tensor;

    private interface Neuron {
      @Nullable Ramp at(int j);
    }

    Tracer(Graph graph, Box box) {
      this.graph = graph;
      this.box = box;
    }

    private Ramp[] read(int input) {
      return Objects.requireNonNull(ramps.get(input));
    }

    private boolean trace(int size, Neuron neuron) {
      Ramp[] out = new Ramp[size];
      for (int j = 0; j < size; j++) {
        Ramp ramp = neuron.at(j);
        if (ramp == null) {
          return false;
        }
        out[j] = ramp;
      }
      ramps.put(tensor, out);
      return true;
    }

    private boolean isExact() {
      return graph.nodes().get(tensor).recipe().isEmpty();
    }

    private boolean affine(Layer.Unary layer) {
      boolean divides = graph.nodes().get(tensor).recipe().equals(Recipe.RECIPROCALS);
      WeightedSums sums = Objects.requireNonNull(WeightedSums.of(graph, tensor));
      Ramp[] in = read(layer.input());
      return (divides || isExact()) && trace(layer.size(), j -> sumOf(sums, j, in, divides));
    }

    private @Nullable Ramp sumOf(WeightedSums sums, int neuron, Ramp[] in, boolean divides) {
      int count = sums.turnTo(neuron);
      terms += count;
      Ramp sum = terms <= MOST_TERMS ? Ramp.constant(sums.bias()) : null;
      for (int k = 0; sum != null && k < count; k++) {
        Ramp term = in[sums.column(k)];
        double weight = sums.weight(k);
        sum = sum.plus(divides ? term.dividedBy((float) (1 / weight)) : term.times(weight));
      }
      return sum;
    }

    @Override
    public Boolean input(Layer.Input layer) {
      return trace(
          layer.size(),
          j -> box.lower()[j] < box.upper()[j] ? Ramp.PARAMETER : Ramp.constant(box.lower()[j]));
    }

    @Override
    public Boolean sparse(Layer.Sparse layer) {
      return affine(layer);
    }

    @Override
    public Boolean sum(Layer.Sum layer) {
      return isExact()
          && trace(layer.size(), j -> read(layer.left())[j].plus(read(layer.right())[j]));
    }

    @Override
    public Boolean nonlinear(Layer.Nonlinear layer) {
      Ramp[] in = read(layer.input());
      return isExact()
          && layer.activation().equals(Rectifier.RELU)
          && trace(layer.size(), j -> in[j].rectified());
    }

    @Override
    public Boolean quantize(Layer.Quantize layer) {
      gates.add(new Gate(tensor, read(layer.input()), layer.steps()));
      return isExact();
    }

    @Override
    public Boolean dense(Layer.Dense layer) {
      return affine(layer);
    }

    @Override
    public Boolean convolution(Layer.Convolution layer) {
      return affine(layer);
    }

    @Override
    public Boolean half(Layer.Half layer) {
      return false;
    }

    @Override
    public Boolean product(Layer.Product layer) {
      return false;
    }

    @Override
    public Boolean softmax(Layer.Softmax layer) {
      return false;
    }
  }
}
