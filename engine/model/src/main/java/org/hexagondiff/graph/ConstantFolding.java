package org.hexagondiff.graph;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Computes layers that read only constants, so that they can serve as weights. Sums are
 * compensated: a weight must be accurate relative to itself, however its terms cancel.
 */
final class ConstantFolding implements Layer.Visitor<FoldedConstant> {
  private static final double UNIT = 0x1p-53;
  private static final double UNIT32 = 0x1p-24;

  /** Covers the rounding of the limits themselves. */
  private static final double MARGIN = 1 + 0x1p-20;

  private final GraphBuilder graph;
  private final Map<Integer, FoldedConstant> done = new HashMap<>();
  private Node node;

  ConstantFolding(GraphBuilder graph) {
    this.graph = graph;
    node = graph.node(GraphBuilder.INPUT);
  }

  @Nullable FoldedConstant of(int tensor) {
    TreeSet<Integer> needed = new TreeSet<>(Set.of(tensor));
    for (Integer t = tensor; t != null; t = needed.lower(t)) {
      if (!(graph.layer(t) instanceof Layer.Sparse sparse && sparse.columns().length == 0)) {
        Arrays.stream(graph.layer(t).reads()).forEach(needed::add);
      }
    }
    if (needed.contains(GraphBuilder.INPUT)) {
      return null;
    }
    for (int t : needed) {
      node = graph.node(t);
      done.put(t, node.layer().accept(this));
    }
    return done.get(tensor);
  }

  private FoldedConstant read(int tensor) {
    return Objects.requireNonNull(done.get(tensor));
  }

  /** Room for the current layer's result; {@code how} says all that its numbers leave out. */
  private FoldedConstant result(Derivation how) {
    Layer layer = node.layer();
    how.with(node.derivation()).with(new int[] {layer.size()});
    LayerParts parts = LayerParts.of(layer);
    Arrays.stream(parts.wiring()).forEach(how::with);
    how.with(parts.weights()).with(parts.bias());
    for (int input : layer.inputs()) {
      how.with(done.containsKey(input) ? read(input).derivation() : "");
    }
    MemoryBudget budget = graph.budget();
    int size = layer.size();
    return new FoldedConstant(
        budget.doubles(size), budget.doubles(size), budget.doubles(size), how.finish());
  }

  /** Pays for time as if it were memory, so that a small file cannot ask for an endless product. */
  private Total total(long terms) {
    graph.budget().spend(terms);
    return new Total();
  }

  @Override
  public FoldedConstant input(Layer.Input layer) {
    throw new IllegalStateException("the input is no constant");
  }

  @Override
  public FoldedConstant affine(Layer.Affine layer) {
    FoldedConstant out = result(new Derivation(layer.title()));
    FoldedConstant in = layer.terms() == 0 ? out : read(layer.input());
    Total total = total(layer.mixes() ? layer.terms() : 0);
    Terms terms = new Terms();
    terms.keepsZeros = true;
    for (int j = 0; j < layer.size(); j++) {
      for (int k = 0, count = terms.of(layer, j); k < count; k++) {
        total.weighted(in, terms.columns[k], terms.weights[k]);
      }
      total.end(terms.bias, out, j);
    }
    return out;
  }

  @Override
  public FoldedConstant sum(Layer.Sum layer) {
    FoldedConstant out = result(new Derivation("sum"));
    FoldedConstant left = read(layer.left());
    FoldedConstant right = read(layer.right());
    Total total = new Total();
    for (int j = 0; j < layer.size(); j++) {
      total.weighted(left, j, 1);
      total.weighted(right, j, 1);
      total.end(0, out, j);
    }
    return out;
  }

  @Override
  public FoldedConstant product(Layer.Product layer) {
    FoldedConstant out = result(new Derivation("product"));
    FoldedConstant left = read(layer.left());
    FoldedConstant right = read(layer.right());
    Total total = total((long) layer.size() * layer.inner());
    for (int j = 0; j < layer.size(); j++) {
      int i = layer.firstLeft(j);
      for (int k = 0, at = layer.firstRight(j); k < layer.inner(); k++, at += layer.columns()) {
        total.add(left, i + k, right.values()[at], right.errors()[at], right.drifts()[at]);
      }
      total.end(0, out, j);
    }
    return out;
  }

  @Override
  public FoldedConstant nonlinear(Layer.Nonlinear layer) {
    Activation f = layer.activation();
    FoldedConstant in = read(layer.input());
    FoldedConstant out = result(new Derivation("activation").with(f.toString()));
    boolean exact = f.equals(Rectifier.RELU) || f.equals(Rectifier.ABS);
    for (int j = 0; j < layer.size(); j++) {
      double x = in.values()[j];
      double value = f.value(x);
      if (!Double.isFinite(value)) {
        throw new Refusal(f.name() + " of the constant " + x + " is " + value);
      }
      out.values()[j] = value;
      // What is zero at zero is exactly so, though its error limit allows for underflow.
      boolean vanishes = x == 0 && value == 0;
      out.errors()[j] =
          MARGIN * ((exact || vanishes ? 0 : f.valueError(x)) + spread(f, x, in.errors()[j]));
      double drift = in.drifts()[j];
      double own = exact || (vanishes && drift == 0) ? 0 : f.runtimeError(x - drift, x + drift);
      out.drifts()[j] = MARGIN * (own + spread(f, x, drift));
    }
    return out;
  }

  private static double spread(Activation f, double x, double radius) {
    if (radius == 0) {
      return 0;
    }
    double lower = Math.nextDown(x - radius);
    double upper = Math.nextUp(x + radius);
    return f.admits(lower, upper) ? f.spread(lower, upper) : Double.POSITIVE_INFINITY;
  }

  @Override
  public FoldedConstant quantize(Layer.Quantize layer) {
    if (layer.rule() != null) {
      throw new Refusal("a runtime's integer kernel on constants alone is not supported");
    }
    double[] steps = layer.steps();
    return rounded(layer, "quantize", j -> x -> Math.rint(x / steps[j]) * steps[j], UNIT);
  }

  @Override
  public FoldedConstant half(Layer.Half layer) {
    return rounded(layer, "half", j -> Float16::round, 0);
  }

  /** A rounding never falls, so its values at two ends limit those between. */
  private FoldedConstant rounded(
      Layer.Unary layer, String kind, IntFunction<DoubleUnaryOperator> roundings, double blur) {
    FoldedConstant in = read(layer.input());
    FoldedConstant out = result(new Derivation(kind));
    for (int j = 0; j < layer.size(); j++) {
      double x = in.values()[j];
      DoubleUnaryOperator rounding = roundings.apply(j);
      out.values()[j] = rounding.applyAsDouble(x);
      out.errors()[j] = rise(rounding, x, in.errors()[j] + 2 * blur * Math.abs(x));
      out.drifts()[j] = rise(rounding, x, in.drifts()[j] + 2 * blur / UNIT * UNIT32 * Math.abs(x));
    }
    return out;
  }

  private static double rise(DoubleUnaryOperator rounding, double x, double radius) {
    return radius == 0
        ? 0
        : rounding.applyAsDouble(Math.nextUp(x + radius))
            - rounding.applyAsDouble(Math.nextDown(x - radius));
  }

  @Override
  public FoldedConstant softmax(Layer.Softmax layer) {
    FoldedConstant in = read(layer.input());
    FoldedConstant out = result(new Derivation("softmax"));
    double[] x = in.values();
    for (int g = 0; g + 1 < layer.starts().length; g++) {
      int from = layer.starts()[g];
      int to = layer.starts()[g + 1];
      double top = Arrays.stream(x, from, to).max().orElseThrow();
      double error = Arrays.stream(in.errors(), from, to).max().orElseThrow();
      double drift = Arrays.stream(in.drifts(), from, to).max().orElseThrow();
      double sum = Arrays.stream(x, from, to).map(score -> StrictMath.exp(score - top)).sum();
      for (int j = from; j < to; j++) {
        double value = StrictMath.exp(x[j] - top) / sum;
        // A rounded difference moves its exponential by as many roundings as it is large.
        double roundings = 2.0 * (to - from) + (top - x[j]) + 16;
        out.values()[j] = value;
        out.errors()[j] =
            MARGIN * value * Math.expm1(2 * error + roundings * UNIT) + Double.MIN_NORMAL;
        out.drifts()[j] =
            MARGIN * value * Math.expm1(2 * drift + 4 * roundings * UNIT32) + Float.MIN_NORMAL;
      }
    }
    return out;
  }

  /** One neuron's sum of products, as a leading part and what that lost. */
  private final class Total {
    private final double weightError =
        node.derivation().isEmpty() ? 0 : Layer.WEIGHT_ROUNDINGS * UNIT;
    private final double weightDrift = node.drift() + (node.derivation().isEmpty() ? 0 : UNIT32);
    private double leading;
    private double rest;
    private double lost;
    private double size;
    private double error;
    private double drift;
    private int terms;

    void weighted(FoldedConstant in, int at, double weight) {
      add(in, at, weight, Math.abs(weight) * weightError, Math.abs(weight) * weightDrift);
    }

    void add(FoldedConstant in, int at, double factor, double factorError, double factorDrift) {
      double x = in.values()[at];
      double product = x * factor;
      error += in.errors()[at] * (Math.abs(factor) + factorError) + Math.abs(x) * factorError;
      drift += in.drifts()[at] * (Math.abs(factor) + factorDrift) + Math.abs(x) * factorDrift;
      if (x != 0 && factor != 0 && Math.abs(product) < 0x1p-900) {
        error += Double.MIN_NORMAL;
      }
      // Two float32 factors need no FMA, which some CPUs only emulate.
      boolean narrow = Math.abs(factor) == 1 || ((float) x == x && (float) factor == factor);
      accumulate(product, narrow ? 0 : Math.fma(x, factor, -product));
    }

    private void accumulate(double term, double remainder) {
      double sum = leading + term;
      double taken = sum - leading;
      double dropped = (leading - (sum - taken)) + (term - taken);
      leading = sum;
      rest += dropped + remainder;
      lost += Math.abs(dropped) + Math.abs(remainder);
      size += Math.abs(term);
      terms += term == 0 ? 0 : 1;
    }

    void end(double bias, FoldedConstant out, int at) {
      if (Double.isFinite(bias)) {
        accumulate(bias, 0);
        error += Math.abs(bias) * weightError;
        drift += Math.abs(bias) * weightDrift;
      }
      double value = Double.isFinite(bias) ? leading + rest : bias;
      double own = lost == 0 ? 0 : UNIT * (Math.abs(value) + 2.0 * (terms + 1) * lost);
      boolean stays = terms <= 1 && lost == 0 && drift == 0 && (float) value == value;
      double own32 = stays ? 0 : Math.expm1((terms + 1) * UNIT32) * (size + drift);
      out.values()[at] = value;
      out.errors()[at] = MARGIN * (error + own);
      out.drifts()[at] = MARGIN * (drift + own32);
      leading = rest = lost = size = error = drift = 0;
      terms = 0;
    }
  }
}
