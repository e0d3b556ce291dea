package org.hexagondiff.onnx;

import static org.hexagondiff.onnx.Sketch.with;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Rectifier;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Each activation's float32 allowance leaves room beyond what onnxruntime needs. */
class RuntimeErrorTest {
  private static final int COUNT = 20_003;

  @TestFactory
  List<DynamicTest> atEveryMagnitude() {
    List<DynamicTest> tests = new ArrayList<>();
    for (Activation f :
        List.of(
            Activations.TANH,
            Activations.SIGMOID,
            Activations.SOFTPLUS,
            Activations.GELU,
            Activations.HARD_SWISH,
            Activations.SOFTSIGN,
            Activations.MISH,
            Activations.ERF,
            Activations.EXP,
            Activations.LOG,
            Activations.RECIPROCAL,
            Activations.power(0.5),
            Activations.SIN,
            Activations.COS,
            Activations.TAN,
            Activations.ASIN,
            Activations.ACOS,
            Activations.ATAN,
            Activations.SINH,
            Activations.COSH,
            Activations.ASINH,
            Activations.ACOSH,
            Activations.ATANH,
            Activations.SIGN)) {
      tests.add(test(f, x().then(f.name())));
    }
    for (double exponent : new double[] {2, 3, 7, 64, -1, -2, 0.5, -0.5, 0.25, 1.5, -7.5}) {
      tests.add(test(Activations.power(exponent), x().then("Pow", exponent)));
    }
    for (double alpha : new double[] {1, 0.125, 30, -2}) {
      Sketch.Setting setting = with("alpha", alpha);
      tests.add(test(new Rectifier(alpha), x().then("LeakyRelu", setting)));
      tests.add(test(Activations.elu(alpha), x().then("Elu", setting)));
      tests.add(test(Activations.celu(alpha), x().then("Celu", setting)));
      tests.add(
          test(Activations.selu(alpha, 1.25), x().then("Selu", setting, with("gamma", 1.25))));
      tests.add(test(Activations.thresholdedRelu(alpha), x().then("ThresholdedRelu", setting)));
      tests.add(test(Activations.shrink(0.5, alpha), x().then("Shrink", with("bias", alpha))));
    }
    tests.add(test(Activations.SQUARE, x().then("Mul", "x")));
    tests.add(test(Activations.power(-0.5), x().then("Sqrt").then("Reciprocal")));
    tests.add(
        test(
            Activations.inverseDeviation(0.125),
            x().then("Relu").then("Add", 0.125).then("Sqrt").then("Reciprocal")));
    tests.add(test(Activations.SILU, x().then("Sigmoid").then("Mul", "x")));
    tests.add(test(Activations.SILU, x().then("ms:QuickGelu", with("alpha", 1.0))));
    tests.add(test(Activations.GELU, x().then("ms:Gelu")));
    tests.add(
        test(
            Activations.gelu(0.75),
            x().then("Mul", 0.75).then("Erf").then("Add", 1).then("Mul", 0.5).then("Mul", "x")));
    tests.add(test(Activations.GELU_TANH, x().then("Gelu", with("approximate", "tanh"))));
    tests.add(test(Activations.GELU_TANH, x().then("ms:FastGelu")));
    return tests;
  }

  private static Sketch x() {
    return new Sketch(20, COUNT);
  }

  private static DynamicTest test(Activation f, Sketch sketch) {
    return DynamicTest.dynamicTest(f + " as " + sketch, () -> compare(f, sketch));
  }

  private static void compare(Activation f, Sketch sketch) throws OrtException {
    float[] inputs = inputs();
    FloatBuffer outputs = run(sketch, inputs);
    int compared = 0;
    for (int i = 0; i < COUNT; i++) {
      double x = inputs[i];
      double allowed = f.admits(x, x) ? f.runtimeError(x, x) : Double.POSITIVE_INFINITY;
      // What may overflow float32 is never part of a proof.
      if (Math.abs(f.value(x)) + allowed < Float.MAX_VALUE / 4) {
        assertEquals(f.value(x), outputs.get(i), allowed / 2, () -> "at " + x);
        compared++;
      }
    }
    assertTrue(compared > COUNT / 10);
  }

  /** All of float32's magnitudes, the usual ones more densely, and the edges of domains. */
  private static float[] inputs() {
    Random random = new Random(1);
    double[] edges = {1, 3, Math.PI / 2, Math.PI, 88};
    float[] inputs = new float[COUNT];
    for (int i = 1; i < COUNT; i++) {
      double sign = random.nextBoolean() ? 1 : -1;
      double size =
          switch (i % 4) {
            case 0 -> Math.pow(10, random.nextDouble(-45, 37.9));
            case 1 -> Math.pow(10, random.nextDouble(-3, 3));
            case 2 -> random.nextDouble(20);
            default ->
                edges[i % 5] + random.nextGaussian() * Math.pow(10, random.nextDouble(-8, 0));
          };
      inputs[i] = (float) (sign * size);
    }
    return inputs;
  }

  private static FloatBuffer run(Sketch sketch, float[] inputs) throws OrtException {
    OrtEnvironment runtime = OrtEnvironment.getEnvironment();
    try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
      options.setIntraOpNumThreads(1);
      try (OrtSession session = runtime.createSession(Sketch.bytes(sketch.model()), options);
          OnnxTensor x = OnnxTensor.createTensor(runtime, inputs);
          OrtSession.Result result = session.run(Map.of("x", x))) {
        return ((OnnxTensor) result.get(0)).getFloatBuffer();
      }
    }
  }
}
