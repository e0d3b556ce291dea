package org.hexagondiff.onnx;

import static org.hexagondiff.onnx.LastNodes.done;
import static org.hexagondiff.onnx.LastNodes.isClassifier;
import static org.hexagondiff.onnx.LastNodes.kind;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.hexagondiff.model.Head;
import org.hexagondiff.tensor.Constant;

/** Tells from a model's last nodes whether its scores are logits or probabilities. */
final class ScaleTrace {
  private static final int BLEND_DEPTH = 5;
  private static final int BLEND_TERMS = 10;

  private static final Set<String> SQUASHES =
      Set.of("Softmax", "Sigmoid", "HardSigmoid", "QLinearSoftmax", "QLinearSigmoid");
  private static final Set<String> WEIGHTED =
      Set.of(
          "Gemm",
          "MatMul",
          "Conv",
          "ConvTranspose",
          "FusedGemm",
          "FusedMatMul",
          "FusedConv",
          "QGemm",
          "QLinearMatMul",
          "QLinearConv",
          "MatMulInteger",
          "ConvInteger",
          "MatMulNBits",
          "DynamicQuantizeMatMul",
          "MatMulIntegerToFloat",
          "LinearRegressor",
          "LinearClassifier");

  /** Each result is one of the first input's values, or a mean of some. */
  private static final Set<String> POOLS =
      Set.of(
          "Gather",
          "Slice",
          "Split",
          "Transpose",
          "ReduceMean",
          "ReduceMax",
          "MaxPool",
          "AveragePool",
          "GlobalAveragePool",
          "GlobalMaxPool");

  /** These leave logits logits. */
  private static final Set<String> PLAIN =
      Set.of(
          "Add",
          "Sub",
          "Mul",
          "Div",
          "Neg",
          "Sum",
          "Mean",
          "Concat",
          "ReduceSum",
          "Relu",
          "LeakyRelu",
          "BatchNormalization",
          "Cast",
          "QuantizeLinear",
          "DequantizeLinear",
          "QLinearAdd",
          "QLinearGlobalAveragePool",
          "QLinearAveragePool");

  private final LastNodes nodes;

  ScaleTrace(LastNodes nodes) {
    this.nodes = nodes;
  }

  Head.Scale scale(String name) {

    if (Math.abs(weight(name, BLEND_DEPTH) - 1) <= 1e-6) {
      return Head.Scale.PROBABILITIES;
    }
    return areLogits(name) ? Head.Scale.LOGITS : Head.Scale.UNKNOWN;
  }

  /** The total weight in a blend of probabilities, as an ensemble makes; NaN for anything else. */
  private double weight(String name, int depth) {
    Step step = nodes.producer(nodes.unwrapped(name));
    if (areProbabilities(name)) {
      return 1;
    }
    if (step == null || depth == 0 || step.inputs().size() > BLEND_TERMS) {
      return Double.NaN;
    }
    String x = step.inputs().get(0);
    String other = step.inputs().get(step.inputs().size() - 1);
    double weight =
        switch (kind(step)) {
          case "Add", "Sum" ->
              step.inputs().stream().mapToDouble(term -> weight(term, depth - 1)).sum();
          case "Mul" ->
              nodes.common(x) > 0
                  ? nodes.common(x) * weight(other, depth - 1)
                  : nodes.common(other) * weight(x, depth - 1);
          case "Div" -> weight(x, depth - 1) / nodes.common(other);
          default -> Double.NaN;
        };
    return weight > 0 ? weight : Double.NaN;
  }

  private boolean areProbabilities(String name) {
    return nodes.always(
        name,
        at -> {
          Step step = nodes.producer(at);
          if (step == null) {
            return null;
          }
          String kind = kind(step);
          if (SQUASHES.contains(kind) || isClassifier(step)) {
            return done(!isClassifier(step) || nodes.isSquashed(step));
          }
          if (POOLS.contains(kind) || nodes.rounds(step)) {
            return step.inputs().subList(0, 1);
          }
          String x = step.inputs().get(0);
          return switch (kind) {
            case "Concat", "Mean" -> step.inputs();
            case "Clip" ->
                nodes.limit(step, "min", 1, 0) < 0.5 && nodes.limit(step, "max", 2, 1) > 0.5
                    ? List.of(x)
                    : null;
            case "Sub" -> nodes.common(x) == 1 ? step.inputs().subList(1, 2) : null;
            case "Exp" -> done(comesFrom(x, "LogSoftmax"));
            case "Div" -> done(nodes.isPositive(x) && isSumOf(step.inputs().get(1), x));
            case "Normalizer" ->
                done(
                    nodes.isPositive(x) && nodes.attributes(step).text("norm", "MAX").equals("L1"));
            default -> null;
          };
        });
  }

  /** Logits come from weights, by no way that could have made them probabilities. */
  private boolean areLogits(String name) {
    return nodes.always(
        name,
        at -> {
          Step step = nodes.producer(at);
          if (step == null || nodes.lowering.lowered(at) instanceof Constant) {
            return List.of();
          }
          String kind = kind(step);
          if (WEIGHTED.contains(kind)) {
            String activation = nodes.attributes(step).text("activation", "Relu");
            boolean mixes = false;
            for (int k = 0; k < Math.min(2, step.inputs().size()); k++) {
              mixes |= areShares(step.inputs().get(k));
            }
            return done(!mixes && !nodes.isSquashed(step) && PLAIN.contains(activation));
          }
          if (kind.equals("LogSoftmax") || kind.equals("Log")) {
            return done(kind.equals("LogSoftmax") || areProbabilities(step.inputs().get(0)));
          }
          if (kind.equals("Mul") && step.inputs().stream().anyMatch(this::isDynamicScale)) {
            return step.inputs().stream().filter(input -> !isDynamicScale(input)).toList();
          }
          boolean normalises = kind.equals("Div") && nodes.computed(step.inputs().get(1)) != null;
          return (PLAIN.contains(kind) && !normalises) || POOLS.contains(kind)
              ? step.inputs().stream().filter(input -> !input.isEmpty()).toList()
              : null;
        });
  }

  /** Whether all that varies in a tensor comes from softmaxes, through no weights. */
  private boolean areShares(String name) {
    return nodes.computed(name) != null
        && nodes.always(
            name,
            at -> {
              Step step = nodes.producer(at);
              if (step == null || kind(step).endsWith("Softmax")) {
                return done(step != null && !kind(step).equals("LogSoftmax"));
              }
              String kind = kind(step);
              return PLAIN.contains(kind) || POOLS.contains(kind) || kind.equals("Clip")
                  ? step.inputs().stream()
                      .filter(
                          input ->
                              !input.isEmpty()
                                  && !(nodes.lowering.lowered(input) instanceof Constant))
                      .toList()
                  : null;
            });
  }

  /** The factor that takes the integer product of a dynamic quantisation back to real numbers. */
  private boolean isDynamicScale(String name) {
    Step step = nodes.producer(name);
    return step != null
        && kind(step).equals("Mul")
        && step.inputs().stream().anyMatch(input -> comesFrom(input, "DynamicQuantizeLinear"));
  }

  private boolean isSumOf(String sum, String terms) {
    Step step = nodes.producer(nodes.unwrapped(sum));
    if (step == null || !kind(step).equals("ReduceSum")) {
      return false;
    }
    Step inner = nodes.producer(step.inputs().get(0));
    boolean absolute = inner != null && kind(inner).equals("Abs");
    String summed = (absolute ? Objects.requireNonNull(inner) : step).inputs().get(0);
    return nodes.unwrapped(summed).equals(nodes.unwrapped(terms));
  }

  private boolean comesFrom(String name, String kind) {
    Step step = nodes.producer(nodes.unwrapped(name));
    return step != null && kind(step).equals(kind);
  }
}
