package org.hexagondiff.onnx.operator;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.relax.Activations;
import org.jspecify.annotations.Nullable;

/** The table of operators. Those outside ONNX's own domain are named {@code domain.Operator}. */
public final class Operators {
  private static final String RUNTIME = "com.microsoft.";
  private static final Map<String, Operator> TABLE = new HashMap<>();

  static {
    TABLE.put("Gemm", new Gemm());
    TABLE.put("MatMul", new MatMul());
    TABLE.put("Conv", new Conv());
    TABLE.put("BatchNormalization", new BatchNormalization());
    TABLE.put("Add", new Arithmetic(Folding.ADD));
    TABLE.put("Sub", new Arithmetic(Folding.SUBTRACT));
    TABLE.put("Mul", new Arithmetic(Folding.MULTIPLY));
    TABLE.put("Div", new Arithmetic(Folding.DIVIDE));
    TABLE.put("Neg", new Neg());
    TABLE.put("Pow", new Pow());
    TABLE.put("Sum", Variadic.SUM);
    TABLE.put("Max", Variadic.MAX);
    TABLE.put("Min", Variadic.MIN);

    TABLE.put("Relu", new Activate(Rectifier.RELU));
    TABLE.put("Abs", new Activate(Rectifier.ABS));
    TABLE.put("Tanh", new Activate(Activations.TANH));
    TABLE.put("Sigmoid", new Activate(Activations.SIGMOID));
    TABLE.put("Softplus", new Activate(Activations.SOFTPLUS));
    TABLE.put("HardSwish", new Activate(Activations.HARD_SWISH));
    TABLE.put("LeakyRelu", Parametric.LEAKY_RELU);
    TABLE.put("PRelu", Parametric.PRELU);
    TABLE.put("HardSigmoid", Parametric.HARD_SIGMOID);
    TABLE.put("Gelu", Parametric.GELU);
    TABLE.put("Clip", new Clip());
    TABLE.put("Softmax", Softmax.PLAIN);
    TABLE.put("LogSoftmax", Softmax.LOGARITHMIC);

    TABLE.put("MaxPool", new Pool(Aggregate.MAX));
    TABLE.put("AveragePool", new Pool(Aggregate.MEAN));
    TABLE.put("GlobalMaxPool", Reduce.spatial(Aggregate.MAX));
    TABLE.put("GlobalAveragePool", Reduce.spatial(Aggregate.MEAN));
    TABLE.put("ReduceMax", Reduce.listed(Aggregate.MAX));
    TABLE.put("ReduceMean", Reduce.listed(Aggregate.MEAN));
    TABLE.put("ReduceSum", Reduce.listed(Aggregate.SUM));

    TABLE.put("Identity", Passing.IDENTITY);
    TABLE.put("Dropout", Passing.DROPOUT);
    TABLE.put("ai.onnx.ml.ZipMap", Passing.ZIP_MAP);
    TABLE.put("Reshape", Reshaping.RESHAPE);
    TABLE.put("Flatten", Reshaping.FLATTEN);
    TABLE.put("Squeeze", Reshaping.SQUEEZE);
    TABLE.put("Unsqueeze", Reshaping.UNSQUEEZE);
    TABLE.put("Transpose", Rearranging.TRANSPOSE);
    TABLE.put("Expand", Rearranging.EXPAND);
    TABLE.put("Gather", Rearranging.GATHER);
    TABLE.put("Slice", Rearranging.SLICE);
    TABLE.put("Split", Rearranging.SPLIT);
    TABLE.put("Concat", new Concat());
    TABLE.put("Pad", new Pad());

    TABLE.put("Constant", Literal.CONSTANT);
    TABLE.put("Shape", Literal.SHAPE);
    TABLE.put("Size", Literal.SIZE);
    TABLE.put("ConstantOfShape", ConstantOnly.CONSTANT_OF_SHAPE);
    TABLE.put("Equal", ConstantOnly.EQUAL);
    TABLE.put("Where", ConstantOnly.WHERE);
    TABLE.put("Range", ConstantOnly.RANGE);
    TABLE.put("Sqrt", ConstantOnly.SQRT);

    TABLE.put("Cast", Cast.TO);
    TABLE.put("CastLike", Cast.LIKE);
    TABLE.put("QuantizeLinear", QuantizeLinear.FORWARD);
    TABLE.put("DequantizeLinear", QuantizeLinear.BACK);
    TABLE.put("QLinearConv", QLinear.CONV);
    TABLE.put("QLinearMatMul", QLinear.MAT_MUL);
    TABLE.put(RUNTIME + "QuantizeLinear", QuantizeLinear.FORWARD);
    TABLE.put(RUNTIME + "DequantizeLinear", QuantizeLinear.BACK);
    TABLE.put(RUNTIME + "QGemm", QLinear.GEMM);
    TABLE.put(RUNTIME + "QLinearAdd", QLinear.ADD);
    TABLE.put(RUNTIME + "QLinearMul", QLinear.MUL);
    TABLE.put(RUNTIME + "QLinearConcat", QLinear.CONCAT);
    TABLE.put(RUNTIME + "QLinearAveragePool", QLinear.AVERAGE_POOL);
    TABLE.put(RUNTIME + "QLinearGlobalAveragePool", QLinear.GLOBAL_AVERAGE_POOL);
    TABLE.put(RUNTIME + "QLinearLeakyRelu", QLinear.LEAKY_RELU);
    TABLE.put(RUNTIME + "QLinearSigmoid", QLinear.SIGMOID);
    TABLE.put(RUNTIME + "QLinearSoftmax", QLinear.SOFTMAX);

    TABLE.put(RUNTIME + "FusedConv", Fused.CONV);
    TABLE.put(RUNTIME + "FusedGemm", Fused.GEMM);
    TABLE.put(RUNTIME + "FusedMatMul", Fused.MAT_MUL);
    TABLE.put(RUNTIME + "Gelu", new Activate(Activations.GELU));
    TABLE.put(RUNTIME + "BiasGelu", Fused.BIAS_GELU);
    TABLE.put(RUNTIME + "FastGelu", Fused.FAST_GELU);
    TABLE.put(RUNTIME + "QuickGelu", Fused.QUICK_GELU);
  }

  private Operators() {}

  public static @Nullable Operator find(String name) {
    return TABLE.get(name);
  }

  /** The operators that serve in a network, and not only in computing its constants. */
  public static List<String> names() {
    Set<String> names = new TreeSet<>();
    for (Map.Entry<String, Operator> entry : TABLE.entrySet()) {
      if (!(entry.getValue() instanceof ConstantOnly)) {
        names.add(entry.getKey());
      }
    }
    return List.copyOf(names);
  }

  /** Lowers a node as the named operator on other inputs. */
  static Value lower(String name, Call call, Value... inputs) {
    return Objects.requireNonNull(TABLE.get(name)).lower(call.on(Arrays.asList(inputs)));
  }
}
