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
import org.hexagondiff.graph.Derivation;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Prefix;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.RoundingRule;
import org.hexagondiff.graph.Terms;
import org.hexagondiff.query.Box;
import org.jspecify.annotations.Nullable;

/**
 * The quantisers through which alone a network sees its input, with what each of their neurons
 * reads as an exact function of the one parameter.
 *
 * @param behind the tensors that are computed from them
 */
record InputQuantisers(List<Quantiser> members, BitSet behind) {
  /** One of the quantisers. */
  @SuppressWarnings("ArrayRecordComponent")
  record Quantiser(
      int tensor, ClampedLine[] lines, double[] steps, RoundingRule.@Nullable OfFloat rule) {
    boolean saturatesLike(Quantiser other) {
      return IntStream.range(0, steps.length)
          .allMatch(j -> lines[j].saturatesLike(other.lines[j], new Levelling(steps[j], rule)));
    }
  }

  /** Null unless every path from the input meets a quantiser after only exact clamped lines. */
  static @Nullable InputQuantisers of(Graph graph, Box box, BooleanSupplier stop) {
    if (!graph.quantises()) {
      return null;
    }
    InputQuantisers quantisers = traced(graph, box, null, stop);
    Prefix clip = graph.prefix();
    if (quantisers == null
        || clip == null
        || (inward(clip.lowest(), 1) == clip.lowest()
            && inward(clip.highest(), -1) == clip.highest())) {
      return quantisers;
    }
    // Bounds allow for a limit that was rounded, but exact levels must not depend on its last bit.
    InputQuantisers inner = traced(graph, box, clip, stop);
    return inner != null
            && IntStream.range(0, inner.members.size())
                .allMatch(k -> inner.members.get(k).saturatesLike(quantisers.members.get(k)))
        ? quantisers
        : null;
  }

  /** A clip's limit that is no float32 may stand for a decimal up to the next double. */
  private static double inward(double limit, int direction) {
    return (float) limit == limit
        ? limit
        : Math.nextAfter(limit, direction * Double.POSITIVE_INFINITY);
  }

  private static @Nullable InputQuantisers traced(
      Graph graph, Box box, @Nullable Prefix narrowed, BooleanSupplier stop) {
    Tracer tracer = new Tracer(graph, box);
    BitSet behind = new BitSet();
    for (int t = 0; t < graph.nodes().size(); t++) {
      int[] inputs = graph.layer(t).reads();
      long moving = Arrays.stream(inputs).filter(tracer.lines::containsKey).count();
      tracer.tensor = t;
      if (t > 0 && moving == 0) {
        behind.set(t);
      } else if (moving < inputs.length || stop.getAsBoolean() || !graph.layer(t).accept(tracer)) {
        return null;
      }
      if (narrowed != null && t == narrowed.last()) {
        ClampedLine[] inputLines = tracer.read(t);
        double lowest = inward(narrowed.lowest(), 1);
        double highest = inward(narrowed.highest(), -1);
        Arrays.setAll(inputLines, j -> inputLines[j].clampedAt(lowest, highest));
      }
    }
    boolean leaks =
        tracer.lines.containsKey(graph.output()) || tracer.lines.containsKey(graph.logits());
    return leaks ? null : new InputQuantisers(tracer.members, behind);
  }

  /** Follows the parameter through one layer, or answers false. */
  private static final class Tracer implements Layer.Visitor<Boolean> {
    /** Exact arithmetic is slow, so a long way to the quantisers is left to the search. */
    private static final int MOST_TERMS = 1 << 21;

    final Map<Integer, ClampedLine[]> lines = new HashMap<>();
    final List<Quantiser> members = new ArrayList<>();
    private final Graph graph;
    private final Box box;
    private final Terms sums = new Terms();
    private int terms;
    int tensor;

    private interface Neuron {
      @Nullable ClampedLine at(int j);
    }

    Tracer(Graph graph, Box box) {
      this.graph = graph;
      this.box = box;
    }

    private ClampedLine[] read(int input) {
      return Objects.requireNonNull(lines.get(input));
    }

    private boolean trace(int size, Neuron neuron) {
      ClampedLine[] out = new ClampedLine[size];
      for (int j = 0; j < size; j++) {
        ClampedLine line = neuron.at(j);
        if (line == null) {
          return false;
        }
        out[j] = line;
      }
      lines.put(tensor, out);
      return true;
    }

    private boolean isExact() {
      return graph.nodes().get(tensor).derivation().isEmpty();
    }

    @Override
    public Boolean affine(Layer.Affine layer) {
      boolean divides = graph.nodes().get(tensor).derivation().equals(Derivation.RECIPROCALS);

      ClampedLine[] in = read(layer.input());
      return (divides || isExact()) && trace(layer.size(), j -> sumOf(layer, j, in, divides));
    }

    private @Nullable ClampedLine sumOf(
        Layer.Affine layer, int neuron, ClampedLine[] in, boolean divides) {
      int count = sums.of(layer, neuron);
      terms += count;
      ClampedLine sum = terms <= MOST_TERMS ? ClampedLine.constant(sums.bias) : null;
      for (int k = 0; sum != null && k < count; k++) {
        ClampedLine term = in[sums.columns[k]];
        double weight = sums.weights[k];
        sum = sum.plus(divides ? term.dividedBy((float) (1 / weight)) : term.times(weight));
      }
      return sum;
    }

    @Override
    public Boolean input(Layer.Input layer) {
      return trace(
          layer.size(),
          j ->
              box.lower()[j] < box.upper()[j]
                  ? ClampedLine.PARAMETER
                  : ClampedLine.constant(box.lower()[j]));
    }

    @Override
    public Boolean sum(Layer.Sum layer) {
      return isExact()
          && trace(layer.size(), j -> read(layer.left())[j].plus(read(layer.right())[j]));
    }

    @Override
    public Boolean nonlinear(Layer.Nonlinear layer) {
      ClampedLine[] in = read(layer.input());
      return isExact()
          && layer.activation().equals(Rectifier.RELU)
          && trace(layer.size(), j -> in[j].rectified());
    }

    @Override
    public Boolean quantize(Layer.Quantize layer) {
      RoundingRule.OfFloat rule = layer.rule() instanceof RoundingRule.OfFloat own ? own : null;
      members.add(new Quantiser(tensor, read(layer.input()), layer.steps(), rule));
      return isExact() && (rule != null || layer.rule() == null);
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
