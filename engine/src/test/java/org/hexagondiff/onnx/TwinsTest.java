package org.hexagondiff.onnx;

import static org.hexagondiff.onnx.Sketch.BOOL;
import static org.hexagondiff.onnx.Sketch.FLOAT;
import static org.hexagondiff.onnx.Sketch.HALF;
import static org.hexagondiff.onnx.Sketch.INT32;
import static org.hexagondiff.onnx.Sketch.LAST;
import static org.hexagondiff.onnx.Sketch.floats;
import static org.hexagondiff.onnx.Sketch.ints;
import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.longs;
import static org.hexagondiff.onnx.Sketch.resultOf;
import static org.hexagondiff.onnx.Sketch.shaped;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.hexagondiff.Arithmetic;
import org.hexagondiff.Difference;
import org.hexagondiff.Network;
import org.hexagondiff.NetworkPair;
import org.hexagondiff.Norm;
import org.hexagondiff.Options;
import org.hexagondiff.Region;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** A single operator pairs with its spelt-out form, so one pass bounds a small change closely. */
class TwinsTest {
  private static final Options ONE_PASS =
      Options.defaults().withMaxSubproblems(1).withAttack(false).withOptimisation(false);

  /** Each form reads this tensor of [1, 3, 4]: three tokens or channels. */
  private static final Object X = resultOf(0);

  private static final double RADIUS = 0.05;

  /** What a few roundings to float16, or to steps of 0.001, may add. */
  private static final double NOISE = 0.003;

  @TempDir Path folder;
  private final List<DynamicTest> tests = new ArrayList<>();

  @TestFactory
  List<DynamicTest> norms() {
    UnaryOperator<Sketch> layer = s -> s.then("LayerNormalization", weights(4), weights(4));
    UnaryOperator<Sketch> rms = s -> s.then("RMSNormalization", weights(4));
    twins(
        "LayerNorm",
        layer,
        s -> divided(centred(s), 2).then("Mul", weights(4)).then("Add", weights(4)));
    twins("RMSNorm", rms, s -> divided(s, 0).then("Mul", weights(4)));
    twins(
        "RMSNorm with a reciprocal",
        rms,
        s ->
            s.then("Mul", X)
                .then("ReduceMean", longs(-1))
                .then("Add", 1e-5)
                .then("Sqrt")
                .then("Reciprocal")
                .then("Mul", X)
                .then("Mul", weights(4)));
    twins(
        "RMSNorm with a power",
        rms,
        s ->
            s.then("Pow", 2)
                .then("ReduceMean", longs(-1))
                .node("Add", 1e-5, LAST)
                .then("Pow", -0.5)
                .node("Mul", X, LAST)
                .then("Mul", weights(4)));
    twins(
        "InstanceNorm",
        s -> s.then("InstanceNormalization", weights(3), weights(3)),
        s -> divided(centred(s), 2).then("Mul", weights(3, 1)).then("Add", weights(3, 1)));
    twins(
        "GroupNorm as PyTorch writes it",
        s -> s.then("GroupNormalization", weights(3), weights(3), with("num_groups", 1)),
        s ->
            s.then("Reshape", longs(0, 1, -1))
                .then("InstanceNormalization", floats(1), floats(0))
                .then("Reshape", longs(1, 3, 4))
                .then("Mul", weights(3, 1))
                .then("Add", weights(3, 1)));
    twins(
        "SkipLayerNormalization",
        s -> s.then("Tanh").then("Add", X).then("LayerNormalization", weights(4), weights(4)),
        s ->
            s.then("Tanh")
                .then(
                    "ms:SkipLayerNormalization", X, weights(4), weights(4), with("epsilon", 1e-5)));
    return tests;
  }

  private static Sketch centred(Sketch s) {
    return s.then("ReduceMean", longs(-1)).node("Sub", X, LAST);
  }

  private static Sketch divided(Sketch s, int node) {
    return s.then("Pow", 2)
        .then("ReduceMean", longs(-1))
        .then("Add", 1e-5)
        .then("Sqrt")
        .node("Div", resultOf(node), LAST);
  }

  @TestFactory
  List<DynamicTest> attention() {
    Object heads = with("num_heads", 2);
    UnaryOperator<Sketch> plain = s -> attended(s, t -> t);
    twins("Attention", plain, s -> standard(s, 0));
    twins("MultiHeadAttention", plain, s -> s.then("ms:MultiHeadAttention", X, X, heads));
    twins(
        "onnxruntime's Attention",
        plain,
        s -> s.then("ms:Attention", thrice(), floats(new float[12]), heads));
    for (float m : new float[] {Float.NEGATIVE_INFINITY, -Float.MAX_VALUE, -1e9f, -65_504, -1e4f}) {
      UnaryOperator<Sketch> masked =
          s -> attended(s, t -> t.then("Add", shaped(floats(0, m, m, 0, 0, m, 0, 0, 0), 3, 3)));
      twins("a mask of " + m, masked, masked);
      twins("is_causal and a mask of " + m, masked, s -> standard(s, 1));
    }
    float lowest = -Float.MAX_VALUE;
    UnaryOperator<Sketch> flags =
        s ->
            attended(
                s,
                t ->
                    t.node("Cast", longs(1, 1, 0), with("to", FLOAT))
                        .node("Sub", 1, LAST)
                        .then("Mul", lowest)
                        .then("Add", resultOf(5)));
    twins("a mask made of flags", flags, flags);
    Object lower = shaped(ints(BOOL, 1, 0, 0, 1, 1, 0, 1, 1, 1), 3, 3);
    twins(
        "a mask by Where",
        s -> attended(s, t -> t.node("Where", lower, LAST, -Float.MAX_VALUE)),
        s -> s.then("ms:MultiHeadAttention", X, X, heads, with("unidirectional", 1)));
    twins(
        "a padding mask",
        s -> attended(s, t -> t.then("Add", floats(0, 0, -Float.MAX_VALUE))),
        s -> s.then("ms:MultiHeadAttention", X, X, "", shaped(ints(INT32, 1, 1, 0), 1, 3), heads));
    twins(
        "RotaryEmbedding",
        s ->
            s.then("Split", with("axis", -1), with("num_outputs", 2))
                .also("b")
                .node("Neg", "b")
                .then("Concat", resultOf(1), with("axis", -1))
                .node("Tile", weights(3, 2), longs(1, 2))
                .then("Mul", X)
                .node("Tile", weights(3, 2), longs(1, 2))
                .then("Mul", resultOf(3))
                .then("Add", resultOf(5))
                .then("Tanh"),
        s ->
            s.then("RotaryEmbedding", weights(1, 3, 2), weights(1, 3, 2), with("num_heads", 1))
                .then("Tanh"));
    return tests;
  }

  private static Sketch standard(Sketch s, int causal) {
    return s.then(
        "Attention",
        X,
        X,
        with("q_num_heads", 2),
        with("kv_num_heads", 2),
        with("is_causal", causal));
  }

  private static Sketch attended(Sketch s, UnaryOperator<Sketch> mask) {
    s.then("Reshape", longs(1, 3, 2, 2)).then("Transpose", list("perm", 0, 2, 1, 3));
    s.then("Transpose", list("perm", 0, 1, 3, 2)).node("MatMul", resultOf(2), LAST);
    mask.apply(s.then("Div", Math.sqrt(2))).then("Softmax").then("MatMul", resultOf(2));
    return s.then("Transpose", list("perm", 0, 2, 1, 3)).then("Reshape", longs(1, 3, 4));
  }

  /** Three identity matrices side by side. */
  private static Object thrice() {
    float[] weights = new float[48];
    for (int j = 0; j < weights.length; j++) {
      weights[j] = j % 4 == j / 12 ? 1 : 0;
    }
    return shaped(floats(weights), 4, 12);
  }

  @TestFactory
  List<DynamicTest> roundedActivations() {
    UnaryOperator<Sketch> silu = s -> s.then("Sigmoid").then("Mul", X);
    UnaryOperator<Sketch> gelu =
        s -> s.then("Div", Math.sqrt(2)).then("Erf").then("Add", 1).then("Mul", X).then("Mul", 0.5);
    Object half = with("to", HALF);
    Object single = with("to", FLOAT);
    halved(
        "SiLU in float16",
        silu,
        s -> s.then("Cast", half).then("Sigmoid").then("Mul", resultOf(1)).then("Cast", single));
    halved(
        "GELU in float16",
        gelu,
        s ->
            s.then("Cast", half)
                .then("Div", ints(HALF, 0x3da8))
                .then("Erf")
                .then("Add", ints(HALF, 0x3c00))
                .then("Mul", resultOf(1))
                .then("Mul", ints(HALF, 0x3800))
                .then("Cast", single));
    rounded(
        "quantised SiLU",
        silu,
        s -> quantised(quantised(s).then("Sigmoid")).then("Mul", resultOf(2)));
    rounded(
        "quantised GELU",
        gelu,
        s ->
            quantised(
                    quantised(quantised(quantised(s).then("Div", Math.sqrt(2))).then("Erf"))
                        .then("Add", 1))
                .then("Mul", resultOf(2))
                .then("Mul", 0.5));
    return tests;
  }

  @Test
  void aSecondReadingKeepsTheWeightsThatWereLoaded() throws IOException {
    Path data = Files.write(folder.resolve("gain"), new byte[] {0, 0, (byte) 0x80, 0x3f});
    Wire.Tensor one =
        Wire.Tensor.newBuilder()
            .setType(FLOAT)
            .setLocation(1)
            .addExternal(Wire.Entry.newBuilder().setKey("location").setValue("gain"))
            .build();
    Network first =
        Network.load(start(1).then("Sigmoid").then("Mul", X).then("Mul", one).save(folder));
    Files.write(data, new byte[4]);
    Sketch halves =
        start(1).then("Cast", with("to", HALF)).then("Sigmoid").then("Mul", resultOf(1));
    NetworkPair pair = NetworkPair.prepare(first, Network.load(halves.save(folder)));
    double[] ones = new double[first.inputSize()];
    Arrays.fill(ones, 1);
    assertEquals(0, pair.matching().unpaired());
    assertTrue(bound(pair, Region.box(ones, ones), ONE_PASS) < NOISE);
  }

  private static Sketch quantised(Sketch s) {
    return s.then("QuantizeLinear", 0.001, ints(Sketch.INT16, 0)).then("DequantizeLinear", 0.001);
  }

  private void twins(String name, UnaryOperator<Sketch> first, UnaryOperator<Sketch> second) {
    tests.add(DynamicTest.dynamicTest(name, () -> compare(first, second, 0)));
  }

  private void halved(String name, UnaryOperator<Sketch> first, UnaryOperator<Sketch> second) {
    tests.add(
        DynamicTest.dynamicTest(
            name, () -> assertEquals(0, compare(first, second, NOISE).matching().unpaired())));
  }

  private void rounded(String name, UnaryOperator<Sketch> first, UnaryOperator<Sketch> second) {
    tests.add(DynamicTest.dynamicTest(name, () -> compare(first, second, NOISE)));
  }

  private NetworkPair compare(
      UnaryOperator<Sketch> plain, UnaryOperator<Sketch> other, double noise) {
    Network first = Network.load(plain.apply(start(1)).save(folder));
    Network second = Network.load(other.apply(start(1.001f)).save(folder));
    NetworkPair pair = NetworkPair.prepare(first, second);
    double[] centre = new Random(2).doubles(first.inputSize(), -1.5, 1.5).toArray();
    Region box =
        Region.box(
            Arrays.stream(centre).map(x -> x - RADIUS).toArray(),
            Arrays.stream(centre).map(x -> x + RADIUS).toArray());
    double[] a = first.evaluate(centre);
    double[] b = second.evaluate(centre);
    double found = 0;
    for (int j = 0; j < a.length; j++) {
      found = Math.max(found, Math.abs(a[j] - b[j]));
    }
    double bound = bound(pair, box, ONE_PASS);
    double single = bound(pair, box, ONE_PASS.withArithmetic(Arithmetic.FLOAT32));
    assertTrue(found <= bound && bound < 1.5 * found + noise, bound + " for " + found);
    assertTrue(bound <= single && single < 1.2 * bound, single + " in float32 for " + bound);
    return pair;
  }

  private static Sketch start(float gain) {
    return new Sketch(23, 1, 3, 4).then("Mul", floats(gain, 1, gain, 1));
  }

  private static double bound(NetworkPair pair, Region box, Options options) {
    List<Difference> outputs = pair.bound(box, Norm.LINF, 0, options).outputs();
    return outputs.stream()
        .mapToDouble(d -> d.bound().orElse(Double.POSITIVE_INFINITY))
        .max()
        .orElseThrow();
  }
}
