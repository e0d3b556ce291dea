package org.hexagondiff.lowering.litert;

import java.util.Arrays;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Derivation;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.litert.IntegerNode.Counted;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** The integer sums of a convolution or a dense layer, and how they become codes again. */
public final class Accumulation {
  /**
   * Which kernels a layer gets.
   *
   * @param wide the runtimes that sum it in 64 bits
   * @param oneScale whether the product of its one scale and the input's is rounded to float32
   */
  public record Kernels(Set<Backend> wide, boolean oneScale) {}

  private final IntegerNode at;
  private final Codes in;
  private final float[] scales;
  private final @Nullable Constant bias;

  /** For each channel, a limit on the size of its sum. */
  private final double[] largest;

  /**
   * @param weights the numbers that their codes stand for, with the output channels first
   * @param scales those of the weights, one for each channel
   * @param bias in units of the sums, whatever scale its tensor declares
   */
  public Accumulation(
      IntegerNode at, Codes in, Constant weights, float[] scales, @Nullable Constant bias) {
    this.at = at;
    this.in = in;
    this.scales = scales;
    this.bias = bias;
    if (bias != null && bias.size() != scales.length) {
      throw new Refusal("it has " + bias.size() + " biases for " + scales.length + " channels");
    }
    largest = at.node().budget.doubles(scales.length, c -> bias == null ? 0 : Math.abs(bias.at(c)));
    int run = weights.size() / scales.length;
    for (int k = 0; k < weights.size(); k++) {
      largest[k / run] += Math.abs(weights.values()[k]) / scales[k / run] * in.reach();
    }
  }

  /** What one unit of a channel's sum stands for. Two float32 have an exact product. */
  private double unit(int channel) {
    return (double) in.scale() * scales[channel];
  }

  /** The bias as real numbers. */
  public Constant realBias() {
    if (bias == null) {
      return Constant.scalar(0);
    }
    int[] shape = {scales.length};
    Constant units =
        new Constant(
            ElementType.FLOAT64, shape, at.node().budget.doubles(scales.length, this::unit));
    return Folding.MULTIPLY.apply(
        at.node().budget, bias.typed(ElementType.FLOAT64).reshaped(shape), units);
  }

  /**
   * The layer's output.
   *
   * @param sums the real layer's, with {@code run} neighbours in each channel
   */
  public Value requantised(Value sums, int run, Kernels kernels) {
    return apply(at.choose(backend -> rule(run, backend, kernels)), sums, run);
  }

  Value apply(Rule rule, Value sums, int run) {
    double[] units = at.node().budget.doubles(sums.size(), j -> unit(j / run % scales.length));
    return at.apply(rule, sums, new Counted(sums, units));
  }

  private Rule rule(int run, Backend backend, Kernels kernels) {
    if (at.delegates(backend)) {
      return rule(run, this::inFloat, true);
    }
    IntToDoubleFunction factor =
        c -> (kernels.oneScale ? in.scale() * scales[c] : unit(c)) / at.out().scale();
    if (kernels.wide.contains(backend)) {
      return rule(
          run, c -> Rescaling.Twice.near(factor.applyAsDouble(c)).narrowed(largest[c]), false);
    }
    return rule(run, c -> twice(c, factor.applyAsDouble(c)), false).asOptimised(backend);
  }

  private Rescaling inFloat(int channel) {
    float factor = in.scale() * scales[channel] / at.out().scale();
    if (!(factor >= 0x1p-100f && factor < 256 && largest[channel] < 0x1p31)) {
      throw new Refusal("XNNPACK cannot take its factor " + factor + ", or its sums may overflow");
    }
    return new Rescaling.InFloat(factor);
  }

  /** One channel's rescaling, from its real factor as a kernel has rounded that. */
  Rescaling twice(int channel, double factor) {
    return Rescaling.Twice.near(factor).taking(largest[channel]);
  }

  Rule rule(int run, IntFunction<Rescaling> ofChannel, boolean delegated) {
    Rescaling[] rescalings = new Rescaling[scales.length];
    Arrays.setAll(rescalings, ofChannel);
    double[] excess = new double[scales.length];
    Derivation identity = new Derivation("requantise").with((double) run);
    for (int c = 0; c < excess.length; c++) {
      identity.with(rescalings[c].numbers());
      excess[c] = rescalings[c].excess(unit(c) / at.out().scale(), at.out().reach());
    }
    return new Rule(
        identity.finish(),
        j -> excess[j / run % excess.length],
        (operands, levels) -> {
          for (int start = 0; start < levels.length; start += run) {
            Rescaling rescaling = rescalings[start / run % rescalings.length];
            for (int j = start; j < start + run; j++) {
              levels[j] = rescaling.of(operands[0][j]);
            }
          }
        },
        delegated);
  }
}
