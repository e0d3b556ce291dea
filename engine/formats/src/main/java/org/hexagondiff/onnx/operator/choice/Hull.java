package org.hexagondiff.onnx.operator.choice;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Terms;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Value;

/** Limits on a tensor of whole numbers that hold at every input, as far as its layers show. */
public record Hull(double least, double greatest) {
  /** Up to here, sums and products of whole numbers are exact in any arithmetic. */
  private static final double SMALL = 1 << 24;

  /** The value must hold its own numbers, as one from {@link Reals#of} does. */
  public static Hull of(GraphBuilder graph, Value x) {
    Hull[] each =
        x instanceof Computed computed
            ? new Backward(graph).of(computed.tensor())
            : Arrays.stream(((Constant) x).values())
                .mapToObj(value -> new Hull(value, value))
                .toArray(Hull[]::new);
    Hull all = Arrays.stream(each).reduce(Hull::with).orElse(new Hull(0, 0));
    return new Hull(Math.rint(all.least), Math.rint(all.greatest));
  }

  /** False for NaN. */
  public boolean isWithin(double lower, double upper) {
    return least >= lower && greatest <= upper;
  }

  public boolean isSmall() {
    return isWithin(-SMALL, SMALL);
  }

  Hull with(Hull other) {
    return new Hull(Math.min(least, other.least), Math.max(greatest, other.greatest));
  }

  private Hull plus(Hull other) {
    return new Hull(least + other.least, greatest + other.greatest);
  }

  private Hull times(double factor) {
    return new Hull(
        Math.min(least * factor, greatest * factor), Math.max(least * factor, greatest * factor));
  }

  /** Goes back to the steps from which whole numbers are made. */
  private static final class Backward implements Layer.Visitor<Hull[]> {
    private final GraphBuilder graph;
    private final Map<Integer, Hull[]> known = new HashMap<>();

    Backward(GraphBuilder graph) {
      this.graph = graph;
    }

    Hull[] of(int tensor) {
      Hull[] hulls = known.get(tensor);
      if (hulls == null) {
        hulls = graph.layer(tensor).accept(this);
        known.put(tensor, hulls);
      }
      return hulls;
    }

    private static Hull[] filled(Layer layer, double least, double greatest) {
      Hull[] hulls = new Hull[layer.size()];
      Arrays.fill(hulls, new Hull(least, greatest));
      return hulls;
    }

    private static Hull[] unknown(Layer layer) {
      return filled(layer, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
    }

    @Override
    public Hull[] affine(Layer.Affine layer) {
      if (layer.mixes()) {
        return unknown(layer);
      }
      Hull[] in = of(layer.input());
      Hull[] out = new Hull[layer.size()];
      Terms terms = new Terms();
      for (int j = 0; j < out.length; j++) {
        layer.list(j, terms);
        out[j] = new Hull(terms.bias, terms.bias);
        for (int k = 0; k < terms.count; k++) {
          out[j] = out[j].plus(in[terms.columns[k]].times(terms.weights[k]));
        }
      }
      return out;
    }

    @Override
    public Hull[] sum(Layer.Sum layer) {
      Hull[] left = of(layer.left());
      Hull[] right = of(layer.right());
      Hull[] out = new Hull[layer.size()];
      Arrays.setAll(out, j -> left[j].plus(right[j]));
      return out;
    }

    @Override
    public Hull[] nonlinear(Layer.Nonlinear layer) {
      if (layer.activation().equals(Activations.STEP_ABOVE)
          || layer.activation().equals(Activations.STEP_FROM)) {
        return filled(layer, 0, 1);
      }
      if (!layer.activation().equals(Rectifier.RELU)) {
        return unknown(layer);
      }
      return Arrays.stream(of(layer.input()))
          .map(in -> new Hull(in.least > 0 ? in.least : 0, Math.max(0, in.greatest)))
          .toArray(Hull[]::new);
    }

    @Override
    public Hull[] product(Layer.Product layer) {
      if (layer.inner() > 1) {
        return unknown(layer);
      }
      Hull[] left = of(layer.left());
      Hull[] right = of(layer.right());

      Hull[] out = new Hull[layer.size()];
      for (int j = 0; j < out.length; j++) {
        Hull a = left[layer.firstLeft(j)];
        Hull b = right[layer.firstRight(j)];
        out[j] = a.times(b.least).with(a.times(b.greatest));
      }
      return out;
    }

    @Override
    public Hull[] input(Layer.Input layer) {
      return unknown(layer);
    }

    @Override
    public Hull[] quantize(Layer.Quantize layer) {
      Hull[] in = of(layer.input());
      Hull[] out = unknown(layer);
      for (int j = 0; j < out.length; j++) {
        if (layer.steps()[j] == 1) {
          out[j] = new Hull(Math.rint(in[j].least), Math.rint(in[j].greatest));
        }
      }
      return out;
    }

    @Override
    public Hull[] half(Layer.Half layer) {
      return unknown(layer);
    }

    @Override
    public Hull[] softmax(Layer.Softmax layer) {
      return unknown(layer);
    }
  }
}
