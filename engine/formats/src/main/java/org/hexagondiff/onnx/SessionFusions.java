package org.hexagondiff.onnx;

import static org.hexagondiff.onnx.NodeGraph.DEQUANTISE;
import static org.hexagondiff.onnx.NodeGraph.QUANTISE;
import static org.hexagondiff.onnx.NodeGraph.input;
import static org.hexagondiff.onnx.NodeGraph.integer;
import static org.hexagondiff.onnx.NodeGraph.is;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.MatrixProducts;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.operator.OnnxOperators;
import org.hexagondiff.onnx.operator.integer.BlockMatMul;
import org.hexagondiff.onnx.operator.integer.DynamicQuantiser;
import org.hexagondiff.onnx.operator.integer.Saturation;
import org.hexagondiff.onnx.operator.quantised.Averaged;
import org.hexagondiff.onnx.operator.quantised.QLinearProduct;
import org.hexagondiff.onnx.operator.quantised.Unfused;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that a default session of onnxruntime fuses with their quantisers, and so runs on
 * codes.
 */
final class SessionFusions {
  /** Those that have a QLinear form of their name in onnxruntime's domain, and one type. */
  private static final Set<String> PLAIN =
      Set.of("Add", "Mul", "AveragePool", "GlobalAveragePool", "LeakyRelu", "Sigmoid", "Softmax");

  private static final Set<String> MEANS =
      Set.of("AveragePool", "GlobalAveragePool", "ReduceMean", "Resize");

  private static final Set<String> ARITHMETIC = Set.of("Add", "Sub", "Mul");

  private static final Set<String> PICKING =
      Set.of("Flatten", "Reshape", "Transpose", "Concat", "Pad", "Gather", "Relu", "Clip");

  private static final String TIES = "decides ties by the order of a float32 sum";
  private static final String OWN_SCALE = "give its output a scale of its own";
  private static final String ON_CODES = "runs on codes, with roundings of its own";
  private static final int USUAL_BLOCK = 32;

  private final SessionRewrites session;
  private final NodeGraph nodes;
  private final String wiring;

  SessionFusions(SessionRewrites session) {
    this.session = session;
    nodes = session.nodes;
    wiring = nodes.wiring(session.steps());
  }

  void fuse(Step step) {
    Step first = nodes.before(step, 0, DEQUANTISE);
    Step last = nodes.after(step);
    Step fused = isClipped(step) ? null : fused(step, first, last);
    fused = fused == null ? unfused(step, last) : fused;
    if (session.joined.contains(step.outputs().get(0))) {
      fused =
          onMatrices(fused == null ? step : fused, fused == null && !session.endsInQuantiser(step));
    }
    if (fused != null) {
      nodes.put(fused);
    }
  }

  /** No node is fused that feeds another through a Relu or Clip alone. */
  @SuppressWarnings("ReferenceEquality")
  private boolean isClipped(Step step) {
    Step next = nodes.after(step);
    return (is(next, "Relu") || is(next, "Clip")) && nodes.after(next) != NodeGraph.OUTPUT;
  }

  private @Nullable Step fused(Step step, @Nullable Step first, Step last) {
    if (first == null) {
      roundActivations(step);
    } else if (nodes.scaleType(first) != ElementType.FLOAT32) {
      boolean activation = nodes.constant(input(first, 0)) == null;
      if (activation && (is(step, QUANTISE) || is(last, QUANTISE) || is(step, "MatMul"))) {
        session.refuse(step, "may fuse it with quantisers whose scales are not stored as float32");
      }
    } else if (PLAIN.contains(step.kind())) {
      Step plain = plain(step, first, last);
      return plain == null && MEANS.contains(step.kind()) ? averaged(step, first, last) : plain;
    } else if (MEANS.contains(step.kind())) {
      return averaged(step, first, last);
    } else if (Set.of("Conv", "MatMul", "Gemm").contains(step.kind())) {
      return product(step, first, last);
    }
    return null;
  }

  private @Nullable Step unfused(Step step, Step last) {
    boolean follows =
        ARITHMETIC.contains(step.kind())
            && is(last, QUANTISE)
            && session.canBeCopied(last)
            && holdsBytes(last)
            && nodes.number(input(last, 1)) >= Unfused.LEAST_SCALE;
    for (int k = 0; follows && k < 2; k++) {
      follows =
          nodes.type(input(step, k)) == ElementType.FLOAT32
              && (nodes.constant(input(step, k)) != null
                  || nodes.before(step, k, DEQUANTISE) != null);
    }
    if (!follows) {
      return null;
    }
    List<String> inputs = new ArrayList<>(step.inputs());
    addInputs(inputs, last);
    session.note(step, "rounds in float32, which can tip a tie", null);
    Unfused operator = new Unfused(Objects.requireNonNull(step.operator()), step.kind());
    return new Step(step.name(), step.kind(), operator, inputs, last.outputs(), step.attributes());
  }

  /** With more axes it may stay a MatMul. If its result stays a float, only saturation tells. */
  private Step onMatrices(Step gemm, boolean staysFloat) {
    boolean codes = nodes.before(gemm, 1, DEQUANTISE) != null;
    OnnxOperator operator = Objects.requireNonNull(gemm.operator());
    return NodeGraph.withOperator(
        gemm,
        call -> {
          if (call.value(0).rank() != 2 && staysFloat) {
            if (codes) {
              Saturation.refuse(call);
            }
            return call.plus(MatrixProducts.of(call, call.value(0), call.value(1)), call.value(2));
          }
          if (call.value(0).rank() != 2) {
            throw new Refusal(
                "whether a default session fuses it with its Add depends on declared shapes;"
                    + " put a quantiser between the two");
          }
          return operator.lower(call);
        });
  }

  private boolean holdsBytes(@Nullable Step step) {
    ElementType codes = step == null ? null : nodes.codes(step);
    return codes == ElementType.UINT8 || codes == ElementType.INT8;
  }

  /** Adds the codes that a dequantiser reads, unless it is a quantiser, and its scale and zero. */
  private void addInputs(List<String> inputs, Step step) {
    if (!is(step, QUANTISE)) {
      inputs.add(input(step, 0));
    }
    inputs.add(input(step, 1));
    inputs.add(nodes.zero(step));
  }

  private @Nullable Step plain(Step step, Step first, Step last) {
    if (!is(last, QUANTISE) || !holdsBytes(first)) {
      return null;
    }
    List<String> inputs = new ArrayList<>();
    for (int k = 0; k <= step.inputs().size(); k++) {
      Step end = k < step.inputs().size() ? nodes.before(step, k, DEQUANTISE) : last;
      if (end == null || nodes.codes(end) != nodes.codes(first)) {
        return null;
      }
      addInputs(inputs, end);
    }
    List<Wire.Attribute> attributes = new ArrayList<>(step.attributes());
    boolean softmax = is(step, "Softmax");
    if (softmax) {
      attributes.add(NodeGraph.attribute("opset", session.opset));
    }
    if (softmax && session.opset < 13 && NodeGraph.attribute(step, "axis") == null) {
      attributes.add(NodeGraph.attribute("axis", 1));
    }
    boolean wraps = softmax && nodes.codes(first) == ElementType.INT8;
    session.note(
        step,
        wraps ? "wraps a probability near 1 around to 0" : ON_CODES,
        softmax ? "leave the Softmax out of the quantised nodes" : null);
    String kind = "com.microsoft.QLinear" + step.kind();
    return new Step(
        step.name(), kind, OnnxOperators.find(kind), inputs, last.outputs(), attributes);
  }

  /** Between equal quantisers a Resize runs on codes, and the others meet many ties. */
  private @Nullable Step averaged(Step step, Step first, Step last) {
    boolean resize = is(step, "Resize");
    boolean picks =
        NodeGraph.text(step, "mode", "nearest").equals("nearest")
            && !NodeGraph.text(step, "coordinate_transformation_mode", "").contains("crop");
    double scale = nodes.number(input(first, 1));
    if (resize && picks) {
      return null;
    } else if (!is(last, QUANTISE) || scale != nodes.number(input(last, 1))) {
      if (reachesQuantiser(step, scale)) {
        session.refuse(step, TIES + "; " + OWN_SCALE);
      }
      return null;
    }
    List<String> inputs = new ArrayList<>(step.inputs());
    addInputs(inputs, last);
    boolean truncates =
        resize
            && holdsBytes(first)
            && nodes.codes(first) == nodes.codes(last)
            && nodes.number(nodes.zero(first)) == nodes.number(nodes.zero(last));
    session.note(step, truncates ? "runs on codes, and truncates" : TIES, OWN_SCALE);
    Averaged operator = new Averaged(Objects.requireNonNull(step.operator()), truncates, wiring);
    return new Step(step.name(), step.kind(), operator, inputs, last.outputs(), step.attributes());
  }

  /** Whether a step's values arrive unchanged at a quantiser of this scale. */
  private boolean reachesQuantiser(Step step, double scale) {
    Set<List<String>> seen = new HashSet<>();
    List<Step> reached = new ArrayList<>(nodes.readers(step));
    for (int k = 0; k < reached.size(); k++) {
      Step reader = reached.get(k);
      if (is(reader, QUANTISE) && nodes.number(input(reader, 1)) == scale) {
        return true;
      } else if (PICKING.contains(reader.kind()) && seen.add(reader.outputs())) {
        reached.addAll(nodes.readers(reader));
      }
    }
    return false;
  }

  private @Nullable Step product(Step step, Step first, Step last) {
    Step weights = nodes.before(step, 1, DEQUANTISE);
    Step bias = nodes.before(step, 2, DEQUANTISE);
    boolean gemm = is(step, "Gemm");
    boolean ends = is(last, QUANTISE);
    boolean signed = nodes.codes(first) == ElementType.INT8;
    if (weights == null
        || !holdsBytes(first)
        || !holdsBytes(weights)
        || (signed && (!gemm || nodes.codes(weights) != ElementType.INT8))
        || (ends ? nodes.codes(last) != nodes.codes(first) : is(step, "Conv"))
        || (!ends && nodes.readers(step).stream().anyMatch(reader -> is(reader, QUANTISE)))
        || (!input(step, 2).isEmpty()
            && (bias == null
                || nodes.codes(bias) != ElementType.INT32
                || NodeGraph.real(step, "beta", 1) != 1))) {
      return null;
    }
    List<String> inputs = new ArrayList<>();
    addInputs(inputs, first);
    addInputs(inputs, weights);
    if (ends) {
      addInputs(inputs, last);
    }
    if (gemm || bias != null) {
      // The kernel takes the bias's codes, whatever scale the file gives them.
      inputs.add(gemm ? 6 : 8, bias == null ? "" : input(bias, 0));
    }
    List<Wire.Attribute> attributes = new ArrayList<>(step.attributes());
    attributes.removeIf(attribute -> attribute.getName().equals("beta"));
    String kind = gemm ? "com.microsoft.QGemm" : "QLinear" + step.kind();
    OnnxOperator operator =
        ends || gemm ? OnnxOperators.find(kind) : QLinearProduct.MAT_MUL_TO_FLOAT;
    session.note(step, ON_CODES, null);
    return new Step(
        step.name(), kind, operator, inputs, (ends ? last : step).outputs(), attributes);
  }

  /** Floats times stored codes become MatMulNBits, at the level that rounds the floats too. */
  private void roundActivations(Step step) {
    boolean gemm = step.kind().equals("Gemm");
    Step weights = gemm || step.kind().equals("MatMul") ? nodes.before(step, 1, DEQUANTISE) : null;
    int block = weights == null ? 0 : block(weights);
    if (block == 0 || readsQuantised(step) || (gemm && !isPlainGemm(step))) {
      return;
    }
    // With an Add, a MatMul of matrices is a Gemm first, which must then qualify.
    String addend = session.addend(step);
    Step sum = nodes.after(step);
    boolean doubtful = !addend.isEmpty() && isRow(step, addend) && readsQuantised(sum);
    boolean gemmFails = !addend.isEmpty() && (doubtful || !isRow(step, addend) || isClipped(sum));
    OnnxOperator operator = Objects.requireNonNull(step.operator());
    session.note(
        step,
        "fuses the product with its weights' DequantizeLinear, and rounds the activations to 8 bits",
        "set the session option session.qdq_matmulnbits_accuracy_level to 1");
    nodes.put(
        NodeGraph.withOperator(
            gemm ? step : NodeGraph.withInput(step, 2, addend),
            call -> {
              Computed x = call.real(0);
              Value bias = call.optional(2);
              boolean matrices = x.rank() == 2 && (bias == null || bias.rank() <= 2);
              if (doubtful && x.rank() != 2) {
                throw new Refusal("whether a default session fuses it depends on declared shapes");
              }
              Value read = gemmFails && matrices ? x : DynamicQuantiser.inBlocks(call, x, block);
              return call.apply(operator, read, call.value(1), gemm ? bias : null);
            }));
  }

  private boolean readsQuantised(Step step) {
    return nodes.readers(step).stream().anyMatch(reader -> is(reader, QUANTISE));
  }

  private boolean isPlainGemm(Step gemm) {
    return integer(gemm, "transA", 0) == 0
        && integer(gemm, "transB", 0) == 0
        && Math.abs(NodeGraph.real(gemm, "alpha", 1) - 1) <= 1e-6f
        && (input(gemm, 2).isEmpty()
            || (Math.abs(NodeGraph.real(gemm, "beta", 1) - 1) <= 1e-6f
                && isRow(gemm, input(gemm, 2))));
  }

  /** Whether a bias is a constant list with a number for each column of a product. */
  private boolean isRow(Step product, String name) {
    Constant bias = nodes.constant(name);
    Constant weights = Objects.requireNonNull(session.weights(product));
    return bias != null && bias.rank() == 1 && bias.size() == weights.shape()[1];
  }

  /** How many activations are rounded together before these weights, or 0 if none are. */
  private int block(Step weights) {
    Constant codes = nodes.constant(input(weights, 0));
    Constant scales = nodes.constant(input(weights, 1));
    if (codes == null
        || scales == null
        || codes.rank() != 2
        || codes.type().isFloating()
        || codes.type().bits() > Byte.SIZE
        || scales.type() == ElementType.BFLOAT16) {
      return 0;
    }
    int block = (int) integer(weights, "block_size", 0);
    long axis = integer(weights, "axis", 1);
    boolean fits =
        block > 0
            ? axis == 0 && block >= 16 && Integer.bitCount(block) == 1
            : scales.rank() == 0 || (axis == 1 && scales.size() == codes.shape()[1]);
    block = block > 0 ? block : USUAL_BLOCK;
    return fits && BlockMatMul.roundsActivations(codes.type().bits(), block) ? block : 0;
  }
}
