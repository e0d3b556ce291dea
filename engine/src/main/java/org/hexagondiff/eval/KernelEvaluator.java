package org.hexagondiff.eval;

import java.util.Arrays;
import java.util.List;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.RoundingRule;
import org.hexagondiff.graph.RoundingRule.Operand;

/**
 * A quantiser that a runtime's integer kernel computes. Its operands are whole numbers, so values
 * that are near enough tell them exactly. Its gradient is that of the real operator.
 */
final class KernelEvaluator implements LayerEvaluator {
  private final Layer.Quantize layer;
  private final RoundingRule.OfCodes rule;
  private final List<Operand> operands;
  private final long[][] counts;
  private final long[] levels;

  /** Each operand's neuron with the smallest unit. */
  private final int[] finest;

  private final boolean floatSteps;
  private final double largestStep;

  KernelEvaluator(Graph graph, Layer.Quantize layer, RoundingRule.OfCodes rule) {
    this.layer = layer;
    this.rule = rule;
    operands = rule.operands();
    counts = new long[operands.size()][];
    finest = new int[counts.length];
    for (int k = 0; k < counts.length; k++) {
      counts[k] = new long[graph.layer(operands.get(k).tensor()).size()];
      double[] units = operands.get(k).units();
      for (int j = 0; j < units.length; j++) {
        finest[k] = Math.abs(units[j]) < Math.abs(units[finest[k]]) ? j : finest[k];
      }
    }
    floatSteps = Arrays.stream(layer.steps()).allMatch(step -> (float) step == step);
    largestStep = Arrays.stream(layer.steps()).max().orElse(0);
    levels = new long[layer.size()];
  }

  /** Whether its values follow from its operands alone. */
  boolean isKnown() {
    return rule.kernel() != null;
  }

  @Override
  public void forward(double[][] values, double[] out) {
    for (int k = 0; k < counts.length; k++) {
      operands.get(k).count(values[operands.get(k).tensor()], counts[k]);
    }
    run(values[layer.input()], out);
  }

  /** Where the kernel is not known, the nearest levels stand in for its own. */
  private void run(double[] in, double[] out) {
    RoundingRule.OfCodes.Kernel kernel = rule.kernel();
    double[] steps = layer.steps();
    if (kernel == null) {
      Arrays.setAll(out, j -> Math.rint(in[j] / steps[j]) * steps[j]);
      return;
    }
    kernel.run(counts, levels);
    for (int j = 0; j < out.length; j++) {
      out[j] = (double) levels[j] * steps[j];
    }
  }

  @Override
  public void backward(double[][] values, double[] out, double[][] gradients, double softness) {
    Elementwise.add(out, gradients[layer.input()]);
  }

  @Override
  public Enclosure encloseAll(Enclosure[] tensors, int size) {
    boolean clear = isKnown();
    for (int k = 0; clear && k < counts.length; k++) {
      Operand operand = operands.get(k);
      Enclosure read = tensors[operand.tensor()];
      for (int j = 0; j < read.size(); j++) {
        clear &= operand.isClear(j, read.values()[j], read.errors()[j]);
      }
      operand.count(read.values(), counts[k]);
    }
    if (!clear) {
      return LayerEvaluator.super.encloseAll(tensors, size);
    }
    Enclosure out = new Enclosure(size);
    run(tensors[layer.input()].values(), out.values());
    for (int j = 0; j < size; j++) {
      out.errors()[j] = Roundoff.ofProduct((double) levels[j], layer.steps()[j]);
    }
    return out;
  }

  /** All the levels within the rule's reach of the input. */
  @Override
  public void enclose(Enclosure[] tensors, Enclosure out, int j) {
    Enclosure in = tensors[layer.input()];
    double step = layer.steps()[j];
    double reach = layer.reach(j, in.lower(j), in.upper(j));
    double least = Math.ceil(Math.nextDown(Math.nextDown(in.lower(j) / step) - reach));
    double most = Math.floor(Math.nextUp(Math.nextUp(in.upper(j) / step) + reach));
    double level = Math.rint(in.values()[j] / step);
    double doubt = Math.max(most - level, level - least);
    out.values()[j] = level * step;
    out.errors()[j] =
        Roundoff.widen(Roundoff.times(doubt, step) + Roundoff.ofProduct(level, step), 2);
  }

  /** Exact if every operand is clear, and each level times its step is a double. */
  @Override
  public Drift drift(double[][] values, double[] out, Drift[] drifts) {
    boolean exact = isKnown() && floatSteps;
    for (int k = 0; k < finest.length; k++) {
      Drift read = drifts[operands.get(k).tensor()];
      exact &= operands.get(k).isClear(finest[k], read.size(), read.error());
    }
    long bits = 0;
    for (long level : levels) {
      bits |= Math.abs(level);
    }
    // No level has a bit that this lacks.
    return exact && bits >>> 28 == 0 ? new Drift((double) bits * largestStep, 0) : Drift.UNKNOWN;
  }

  @Override
  public boolean jumps() {
    return true;
  }
}
