package org.hexagondiff.onnx;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.hexagondiff.model.Head;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Shapes;
import org.jspecify.annotations.Nullable;

/**
 * Reads the last nodes before a model's scores: which keep their order, and what the scores are.
 */
final class ScoreTrace {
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

  private final Lowering lowering;
  private final TensorReader tensors;
  private final int opset;

  ScoreTrace(Lowering lowering, TensorReader tensors, int opset) {
    this.lowering = lowering;
    this.tensors = tensors;
    this.opset = opset;
  }

  /** The tensor whose exact softmax this is, or else itself. */
  String underSoftmax(String name) {
    Step step = producer(unwrapped(name));
    return step != null && kind(step).equals("Softmax") && isExact(step) && coversAll(step)
        ? step.inputs().get(0)
        : name;
  }

  /** The earliest tensor of which this is a strictly increasing map, the same for all values. */
  String underIncreasing(String name) {
    return followed(name, this::increasing);
  }

  /** The same, but also through roundings, which keep the order except that they make ties. */
  String underMonotonic(String name) {
    return followed(name, step -> rounds(step) ? step.inputs().get(0) : increasing(step));
  }

  Head.Scale scale(String name) {
    if (!underSoftmax(name).equals(name)) {
      return Head.Scale.SOFTMAX;
    }
    if (Math.abs(weight(name, BLEND_DEPTH) - 1) <= 1e-6) {
      return Head.Scale.PROBABILITIES;
    }
    return areLogits(name) ? Head.Scale.LOGITS : Head.Scale.UNKNOWN;
  }

  /** Goes back past the nodes that change nothing, such as a reshape. */
  private String unwrapped(String name) {
    return followed(name, step -> null);
  }

  private String followed(String name, Function<Step, @Nullable String> back) {
    String at = name;
    for (Step step = producer(at); step != null; step = producer(at)) {
      String before = passes(step, at) ? step.inputs().get(0) : back.apply(step);
      if (before == null || computed(before) == null) {
        break;
      }
      at = before;
    }
    return at;
  }

  private boolean passes(Step step, String output) {
    Computed before = computed(step.inputs().get(0));
    Computed after = computed(output);
    return before != null && after != null && before.tensor() == after.tensor();
  }

  private @Nullable String increasing(Step step) {
    if (!isExact(step)) {
      return null;
    }
    String x = step.inputs().get(0);
    String other = step.inputs().get(step.inputs().size() - 1);
    return switch (kind(step)) {
      case "Sigmoid", "Tanh", "Exp", "Softplus", "Softsign", "Atan", "Erf", "Sinh", "Asinh" ->
          sameSize(step, x);
      case "PRelu" -> isCommon(other) && isPositive(other) ? x : null;
      case "Pow" ->
          common(other) > 0 && (common(other) % 2 == 1 || isPositive(x)) ? sameSize(step, x) : null;
      case "Scaler" ->
          listed(step, "scale") > 0 && !Double.isNaN(listed(step, "offset")) ? x : null;
      case "LpNormalization" -> coversAll(step, -1, false) ? x : null;
      case "LeakyRelu", "Elu", "Celu", "Selu" -> risesEverywhere(step) ? x : null;
      case "Softmax", "LogSoftmax" -> coversAll(step) ? x : null;
      case "Log", "Sqrt" -> isPositive(x) ? x : null;
      case "Normalizer" ->
          (isPositive(x) || !attributes(step).text("norm", "MAX").equals("MAX")) && isOneRow(x)
              ? x
              : null;
      case "Sub" -> isCommon(other) ? sameSize(step, x) : null;
      case "Div" -> isCommon(other) && isPositive(other) ? sameSize(step, x) : null;
      case "Add" -> either(step, this::isCommon);
      case "Mul" -> either(step, factor -> isCommon(factor) && isPositive(factor));
      default -> null;
    };
  }

  private @Nullable String either(Step step, Predicate<String> common) {
    int side = common.test(step.inputs().get(1)) ? 0 : 1;
    return common.test(step.inputs().get(1 - side))
        ? sameSize(step, step.inputs().get(side))
        : null;
  }

  private @Nullable String sameSize(Step step, String name) {
    Computed before = computed(name);
    Computed after = computed(step.outputs().get(0));
    return before != null && after != null && before.size() == after.size() ? name : null;
  }

  private boolean risesEverywhere(Step step) {
    return attributes(step).number("alpha", 1) > 0 && attributes(step).number("gamma", 1) > 0;
  }

  /** Whether the node's result is real, and not rounded to float16 or to codes. */
  private boolean isExact(Step step) {
    Computed result = computed(step.outputs().get(0));
    return result != null
        && (result.type() == ElementType.FLOAT32 || result.type() == ElementType.FLOAT64);
  }

  private boolean coversAll(Step softmax) {
    return coversAll(softmax, opset < 13 ? 1 : -1, opset < 13);
  }

  /** Whether the node's axis, or all from it {@code onwards}, hold every value. */
  private boolean coversAll(Step step, int usualAxis, boolean onwards) {
    Computed x = computed(step.inputs().get(0));
    if (x == null || x.size() == 1) {
      return false;
    }
    int axis = Shapes.axis(attributes(step).integer("axis", usualAxis), x.rank());
    return Shapes.size(x.shape(), axis, onwards ? x.rank() : axis + 1) == x.size();
  }

  private boolean isOneRow(String name) {
    Computed x = computed(name);
    return x != null && (x.rank() < 2 || x.shape()[0] == 1);
  }

  /** Whether an operand is one number for all scores. */
  private boolean isCommon(String name) {
    if (lowering.lowered(name) instanceof Constant constant) {
      double[] values = constant.values();
      return values.length == 1
          || (constant.isExact() && Arrays.stream(values).allMatch(value -> value == values[0]));
    }
    Step step = producer(name);
    Computed x =
        computed(step != null && kind(step).equals("Expand") ? step.inputs().get(0) : name);
    return x != null && x.size() == 1;
  }

  /** The one number of a constant, or NaN. */
  private double common(String name) {
    return lowering.lowered(name) instanceof Constant constant
            && constant.isExact()
            && constant.isUniform()
        ? constant.at(0)
        : Double.NaN;
  }

  /** The one number that an attribute lists, or NaN. */
  private double listed(Step step, String attribute) {
    float[] numbers = attributes(step).get(attribute, float[].class);
    return IntStream.range(0, numbers.length).allMatch(i -> numbers[i] == numbers[0])
        ? numbers[0]
        : Double.NaN;
  }

  /** A limit of a Clip, which is {@code open} if there is none and NaN if it varies. */
  private double limit(Step clip, String attribute, int index, float open) {
    boolean given = index < clip.inputs().size() && !clip.inputs().get(index).isEmpty();
    return given ? common(clip.inputs().get(index)) : attributes(clip).number(attribute, open);
  }

  private boolean isPositive(String name) {
    return always(
        name,
        at -> {
          if (lowering.lowered(at) instanceof Constant constant) {
            return done(
                Arrays.stream(constant.values()).allMatch(v -> v > 0 && Double.isFinite(v)));
          }
          Step step = producer(at);
          if (step == null || (!isExact(step) && !isClassifier(step))) {
            return null;
          }
          return switch (kind(step)) {
            case "Sigmoid", "Exp", "Softplus", "Softmax" -> done(computed(at) != null);
            case "LinearClassifier" -> done(isSquashed(step));
            case "Clip" -> done(limit(step, "min", 1, 0) > 0 && limit(step, "max", 2, 1) > 0);
            case "ReduceSum", "Expand", "Abs", "Sqrt", "Reciprocal" -> step.inputs().subList(0, 1);
            case "Add", "Mul", "Div" -> step.inputs();
            default -> null;
          };
        });
  }

  private boolean rounds(Step step) {
    Computed x = computed(step.inputs().get(0));
    return x != null
        && x.type().isFloating()
        && (kind(step).equals("Cast") || kind(step).equals("QuantizeLinear"));
  }

  /** The total weight in a blend of probabilities, as an ensemble makes; NaN for anything else. */
  private double weight(String name, int depth) {
    Step step = producer(unwrapped(name));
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
              common(x) > 0
                  ? common(x) * weight(other, depth - 1)
                  : common(other) * weight(x, depth - 1);
          case "Div" -> weight(x, depth - 1) / common(other);
          default -> Double.NaN;
        };
    return weight > 0 ? weight : Double.NaN;
  }

  private boolean areProbabilities(String name) {
    return always(
        name,
        at -> {
          Step step = producer(at);
          if (step == null) {
            return null;
          }
          String kind = kind(step);
          if (SQUASHES.contains(kind) || isClassifier(step)) {
            return done(!isClassifier(step) || isSquashed(step));
          }
          if (POOLS.contains(kind) || rounds(step)) {
            return step.inputs().subList(0, 1);
          }
          String x = step.inputs().get(0);
          return switch (kind) {
            case "Concat", "Mean" -> step.inputs();
            case "Clip" ->
                limit(step, "min", 1, 0) < 0.5 && limit(step, "max", 2, 1) > 0.5
                    ? List.of(x)
                    : null;
            case "Sub" -> isOne(x) ? step.inputs().subList(1, 2) : null;
            case "Exp" -> done(comesFrom(x, "LogSoftmax"));
            case "Div" -> done(isPositive(x) && isSumOf(step.inputs().get(1), x));
            case "Normalizer" ->
                done(isPositive(x) && attributes(step).text("norm", "MAX").equals("L1"));
            default -> null;
          };
        });
  }

  /** Logits come from weights, by no way that could have made them probabilities. */
  private boolean areLogits(String name) {
    return always(
        name,
        at -> {
          Step step = producer(at);
          if (step == null || lowering.lowered(at) instanceof Constant) {
            return List.of();
          }
          String kind = kind(step);
          if (WEIGHTED.contains(kind)) {
            String activation = attributes(step).text("activation", "Relu");
            boolean mixes = step.inputs().stream().limit(2).anyMatch(this::areShares);
            return done(!mixes && !isSquashed(step) && PLAIN.contains(activation));
          }
          if (kind.equals("LogSoftmax") || kind.equals("Log")) {
            return done(kind.equals("LogSoftmax") || areProbabilities(step.inputs().get(0)));
          }
          if (kind.equals("Mul") && step.inputs().stream().anyMatch(this::isDynamicScale)) {
            return step.inputs().stream().filter(input -> !isDynamicScale(input)).toList();
          }
          boolean normalises = kind.equals("Div") && computed(step.inputs().get(1)) != null;
          return (PLAIN.contains(kind) && !normalises) || POOLS.contains(kind)
              ? step.inputs().stream().filter(input -> !input.isEmpty()).toList()
              : null;
        });
  }

  /** Whether all that varies in a tensor comes from softmaxes, through no weights. */
  private boolean areShares(String name) {
    return computed(name) != null
        && always(
            name,
            at -> {
              Step step = producer(at);
              if (step == null || kind(step).endsWith("Softmax")) {
                return done(step != null && !kind(step).equals("LogSoftmax"));
              }
              String kind = kind(step);
              return PLAIN.contains(kind) || POOLS.contains(kind) || kind.equals("Clip")
                  ? step.inputs().stream()
                      .filter(
                          input ->
                              !input.isEmpty() && !(lowering.lowered(input) instanceof Constant))
                      .toList()
                  : null;
            });
  }

  /** The factor that takes the integer product of a dynamic quantisation back to real numbers. */
  private boolean isDynamicScale(String name) {
    Step step = producer(name);
    return step != null
        && kind(step).equals("Mul")
        && step.inputs().stream().anyMatch(input -> comesFrom(input, "DynamicQuantizeLinear"));
  }

  /**
   * Whether something holds of a tensor. The rule gives the tensors of which it must hold in turn,
   * or null if it fails.
   */
  private boolean always(String name, Function<String, @Nullable List<String>> rule) {
    Set<String> seen = new HashSet<>();
    Deque<String> open = new ArrayDeque<>(List.of(name));
    while (!open.isEmpty()) {
      String at = unwrapped(open.pop());
      List<String> next = seen.add(at) ? rule.apply(at) : List.of();
      if (next == null) {
        return false;
      }
      open.addAll(next);
    }
    return true;
  }

  private static @Nullable List<String> done(boolean holds) {
    return holds ? List.of() : null;
  }

  private boolean isSumOf(String sum, String terms) {
    Step step = producer(unwrapped(sum));
    if (step == null || !kind(step).equals("ReduceSum")) {
      return false;
    }
    Step inner = producer(step.inputs().get(0));
    boolean absolute = inner != null && kind(inner).equals("Abs");
    String summed = (absolute ? Objects.requireNonNull(inner) : step).inputs().get(0);
    return unwrapped(summed).equals(unwrapped(terms));
  }

  private boolean isOne(String name) {
    return isCommon(name) && lowering.lowered(name) instanceof Constant one && one.at(0) == 1;
  }

  private boolean comesFrom(String name, String kind) {
    Step step = producer(unwrapped(name));
    return step != null && kind(step).equals(kind);
  }

  private static boolean isClassifier(Step step) {
    return step.kind().equals(LabelTrace.LINEAR_CLASSIFIER);
  }

  private boolean isSquashed(Step step) {
    return Set.of("SOFTMAX", "LOGISTIC").contains(attributes(step).text("post_transform", "NONE"));
  }

  private Attributes attributes(Step step) {
    return tensors.attributes(step.attributes());
  }

  /** Only operators that were lowered get here, so the name alone tells them apart. */
  private static String kind(Step step) {
    return step.kind().substring(step.kind().lastIndexOf('.') + 1);
  }

  private @Nullable Step producer(String name) {
    Step step = lowering.producers().get(name);
    return step == null || step.inputs().isEmpty() ? null : step;
  }

  private @Nullable Computed computed(String name) {
    return lowering.lowered(name) instanceof Computed x ? x : null;
  }
}
