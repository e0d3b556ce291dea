package org.hexagondiff.lowering;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Value;

/** Limits on a tensor of whole numbers that hold at every input, as far as its layers show. */
public record Hull(double least, double greatest) {
  /** Up to here, sums and products of whole numbers are exact in any arithmetic. */
  private static final double SMALL = 1 << 24;

  private static final double EXACT = 0x1p40;

  /** The value must hold its own numbers, as one from {@link Reals#of} does. */
  public static Hull of(GraphBuilder graph, Value x) {
    Hull[] each =
        x instanceof Computed computed
            ? new Backward(graph, true).of(computed.tensor())
            : Arrays.stream(((Constant) x).values())
                .mapToObj(value -> new Hull(value, value))
                .toArray(Hull[]::new);
    Hull all = ofAll(each);
    return new Hull(Math.rint(all.least), Math.rint(all.greatest));
  }

  /** False for NaN. */
  public boolean isWithin(double lower, double upper) {
    return least >= lower && greatest <= upper;
  }

  public boolean isSmall() {
    return isWithin(-SMALL, SMALL);
  }

  /** Whether these limits, and the numbers within them, are far from where a double rounds. */
  public boolean isExact() {
    return isWithin(-EXACT, EXACT);
  }

  public Hull with(Hull other) {
    return new Hull(Math.min(least, other.least), Math.max(greatest, other.greatest));
  }

  private Hull plus(Hull other) {
    return new Hull(least + other.least, greatest + other.greatest);
  }

  private Hull times(double factor) {
    return new Hull(
        Math.min(least * factor, greatest * factor), Math.max(least * factor, greatest * factor));
  }

  /** The margin covers a limit that was itself rounded past a tie. */
  private Hull rounded(double step) {
    return new Hull(
        Math.rint(least / step - 0x1p-10) * step, Math.rint(greatest / step + 0x1p-10) * step);
  }

  private double size() {
    return Math.max(Math.abs(least), Math.abs(greatest));
  }

  private static Hull ofAll(Hull[] each) {
    return Arrays.stream(each).reduce(Hull::with).orElse(new Hull(0, 0));
  }

  /** Goes back to the steps from which whole numbers are made. Of other layers nothing is known. */
  private static final class Backward {
    private final GraphBuilder graph;
    private final Map<Integer, Hull[]> known = new HashMap<>();

    /** Only the last matrix product is looked through: its factors are codes, which are clipped. */
    private final boolean passesProducts;

    Backward(GraphBuilder graph, boolean passesProducts) {
      this.graph = graph;
      this.passesProducts = passesProducts;
    }

    Hull[] of(int tensor) {
      Hull[] hulls = known.get(tensor);
      if (hulls == null) {
        hulls = new Hull[graph.size(tensor)];
        Arrays.setAll(hulls, neurons(graph.layer(tensor)));
        known.put(tensor, hulls);
      }
      return hulls;
    }

    private IntFunction<Hull> neurons(Layer layer) {
      if (layer instanceof Layer.Sparse sparse) {
        return sparse(sparse);
      }
      if (layer instanceof Layer.Sum sum) {
        Hull[] left = of(sum.left());
        Hull[] right = of(sum.right());
        return j -> left[j].plus(right[j]);
      }
      if (layer instanceof Layer.Nonlinear nonlinear) {
        return nonlinear(nonlinear);
      }
      if (layer instanceof Layer.Quantize quantize) {
        Hull[] in = of(quantize.input());
        return j -> {
          double step = quantize.steps()[j];
          double excess = (quantize.reach(j, in[j].least, in[j].greatest) - 0.5) * step;
          return in[j].plus(new Hull(-excess, excess)).rounded(step);
        };
      }
      if (layer instanceof Layer.Product product && product.inner() == 1) {
        return outerProduct(product);
      }
      double size = passesProducts ? sizeOfProduct(layer) : Double.POSITIVE_INFINITY;
      Hull each = new Hull(-size, size);
      return j -> each;
    }

    private IntFunction<Hull> sparse(Layer.Sparse layer) {
      Hull[] in = of(layer.input());
      return j -> {
        Hull sum = new Hull(layer.bias()[j], layer.bias()[j]);
        for (int k = layer.starts()[j]; k < layer.starts()[j + 1]; k++) {
          sum = sum.plus(in[layer.columns()[k]].times(layer.weights()[k]));
        }
        return sum;
      };
    }

    private IntFunction<Hull> nonlinear(Layer.Nonlinear layer) {
      if (layer.activation().equals(Rectifier.RELU)) {
        Hull[] in = of(layer.input());
        return j -> new Hull(in[j].least > 0 ? in[j].least : 0, Math.max(0, in[j].greatest));
      }
      boolean step =
          layer.activation().equals(Activations.STEP_ABOVE)
              || layer.activation().equals(Activations.STEP_FROM);
      Hull each =
          step ? new Hull(0, 1) : new Hull(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
      return j -> each;
    }

    private IntFunction<Hull> outerProduct(Layer.Product layer) {
      Hull[] left = of(layer.left());
      Hull[] right = of(layer.right());
      int columns = layer.columns();
      return j -> {
        Hull a = left[j / columns];
        Hull b = right[j / columns / layer.rows() * columns + j % columns];
        return a.times(b.least).with(a.times(b.greatest));
      };
    }

    /** A limit on the outputs of a matrix product or a convolution; infinite for other layers. */
    private double sizeOfProduct(Layer layer) {
      if (layer instanceof Layer.Affine map) {
        // Each bias belongs to one sum, or one channel of them, with an equal share of the weights.
        double terms = (double) map.weights().length / map.bias().length;
        return terms * largest(map.weights()) * sizeOfFactor(map.input()) + largest(map.bias());
      }
      return layer instanceof Layer.Product product
          ? product.inner() * sizeOfFactor(product.left()) * sizeOfFactor(product.right())
          : Double.POSITIVE_INFINITY;
    }

    private double sizeOfFactor(int tensor) {
      return ofAll(new Backward(graph, false).of(tensor)).size();
    }

    private static double largest(double[] numbers) {
      return Arrays.stream(numbers).map(Math::abs).max().orElse(0);
    }
  }
}
