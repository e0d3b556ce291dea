package org.hexagondiff.onnx;

import static org.hexagondiff.onnx.Sketch.with;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.LoadOptions;
import org.hexagondiff.Network;
import org.hexagondiff.onnx.catalogue.Sketches;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Every operator against onnxruntime. */
class OperatorsTest {
  private static final int SAMPLES_OF_A_DEFAULT = 2;

  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> agreesWithOnnxruntime() {
    return Sketches.all().stream()
        .map(
            sketch ->
                DynamicTest.dynamicTest(sketch.toString(), () -> compare(sketch.save(folder))));
  }

  /**
   * Leaves out each attribute of each operator in turn. Unless one of the two then refuses the
   * model, the default must be onnxruntime's.
   */
  @TestFactory
  Stream<DynamicTest> defaultsAreOnnxruntimes() {
    Map<String, Integer> seen = new HashMap<>();
    List<DynamicTest> tests = new ArrayList<>();
    for (Sketch sketch : Sketches.all()) {
      for (int n = 0; n < sketch.graph.getNodeCount(); n++) {
        Wire.Node node = sketch.graph.getNode(n);
        for (int a = 0; a < node.getAttributeCount(); a++) {
          String what = Step.of(node).kind() + " without " + node.getAttribute(a).getName();
          if (seen.merge(what, 1, Integer::sum) <= SAMPLES_OF_A_DEFAULT) {
            sketch.graph.setNode(n, node.toBuilder().removeAttribute(a));
            byte[] bytes = Sketch.bytes(sketch.model());
            sketch.graph.setNode(n, node);
            tests.add(DynamicTest.dynamicTest(what + " in " + sketch, () -> compareIfValid(bytes)));
          }
        }
      }
    }
    return tests.stream();
  }

  /** Each model again on stored numbers, with the input only added to its result. */
  @TestFactory
  Stream<DynamicTest> foldsOnConstants() {
    return Sketches.foldable().stream()
        .map(
            sketch ->
                DynamicTest.dynamicTest(
                    sketch.toString(), () -> compare(sketch.onConstants().save(folder))));
  }

  private void compareIfValid(byte[] model) throws IOException {
    try {
      compare(Files.write(folder.resolve("model.onnx"), model));
    } catch (InvalidInputException | OrtException refused) {
      // The attribute is required, or the shapes depend on it.
    }
  }

  static void compare(Path file) throws OrtException {
    Network network = Network.load(file);
    OrtEnvironment runtime = OrtEnvironment.getEnvironment();
    long[] shape = network.inputShape().stream().mapToLong(Integer::longValue).toArray();
    Random random = new Random(7);
    try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
      options.setOptimizationLevel(OrtSession.SessionOptions.OptLevel.NO_OPT);
      options.setIntraOpNumThreads(1);
      options.setSessionLogLevel(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
      try (OrtSession session = runtime.createSession(file.toString(), options)) {
        for (int trial = 0; trial < 4; trial++) {
          float[] single = new float[network.inputSize()];
          double[] input = new double[single.length];
          for (int i = 0; i < input.length; i++) {
            single[i] = random.nextFloat(-4, 4);
            input[i] = single[i];
          }
          try (OnnxTensor x = OnnxTensor.createTensor(runtime, FloatBuffer.wrap(single), shape);
              OrtSession.Result result = session.run(Map.of("x", x))) {
            assertAgrees((OnnxTensor) result.get(0), network, input);
          }
        }
      }
    }
  }

  private static void assertAgrees(OnnxTensor expected, Network network, double[] input) {
    assertEquals(Arrays.toString(expected.getInfo().getShape()), network.outputShape().toString());
    double[] output = network.evaluate(input);
    boolean codes = network.outputs().get(0).type().equals("uint8");
    for (int j = 0; j < output.length; j++) {
      double value =
          codes
              ? Byte.toUnsignedInt(expected.getByteBuffer().get(j))
              : expected.getFloatBuffer().get(j);
      assertEquals(value, output[j], 1e-5 * (1 + Math.abs(value)), "output " + j);
    }
  }

  /** If onnxruntime mends this, its reading should follow. */
  @Test
  void theStandardWinsWhereOnnxruntimeDeparts() {
    Object zero = Sketch.ints(Sketch.INT8, 0);
    Object one = Sketch.ints(Sketch.HALF, 0x3c00);
    Sketch truncates =
        new Sketch(21, 4)
            .then("Cast", with("to", Sketch.HALF))
            .then("QuantizeLinear", one, zero)
            .then("Cast", with("to", Sketch.FLOAT));
    assertDeparts(truncates, new double[] {0.4, 0.6, -1.7, 2.5}, 0, 1, -2, 2);
  }

  private void assertDeparts(Sketch sketch, double[] input, double... standard) {
    Path file = sketch.save(folder);
    assertArrayEquals(standard, Network.load(file).evaluate(input), 0);
    assertThrows(AssertionError.class, () -> compare(file));
  }

  @Test
  void theManualNamesEveryOperator() throws IOException {
    List<String> words =
        List.of(Files.readString(Path.of("../docs/reference/models.md")).split("\\W+", -1));
    Set<String> unnamed = new TreeSet<>(Network.supportedOperators());
    unnamed.removeIf(kind -> words.contains(kind.substring(kind.lastIndexOf('.') + 1)));
    assertEquals(Set.of(), unnamed);
  }

  @Test
  void everyOperatorHasASample() {
    Set<String> untried = new TreeSet<>(Network.supportedOperators());
    for (Sketch sketch : Sketches.all()) {
      sketch.graph.getNodeList().forEach(node -> untried.remove(Step.of(node).kind()));
    }
    // onnxruntime has none of these: see QuantisersTest.
    untried.removeIf(kind -> kind.matches(".*\\.(Quant|IntQuant|BipolarQuant|Trunc)"));
    // Its result is no tensor: see ModelFileTest.
    assertEquals(Set.of("ai.onnx.ml.ZipMap"), untried);
  }

  /** Each of onnxruntime's own operators also has a sample with no attribute that has a default. */
  @Test
  void everyRuntimeOperatorHasABareSample() {
    Set<String> required =
        Set.of(
            "num_heads",
            "kv_num_heads",
            "opset",
            "kernel_shape",
            "K",
            "N",
            "block_size",
            "hidden_size");
    Set<String> untried = new TreeSet<>(Network.supportedOperators());
    untried.removeIf(kind -> !kind.startsWith("com.microsoft."));
    for (Sketch sketch : Sketches.all()) {
      for (Wire.Node node : sketch.graph.getNodeList()) {
        if (node.getAttributeList().stream().allMatch(a -> required.contains(a.getName()))) {
          untried.remove(Step.of(node).kind());
        }
      }
    }
    // The first must have its axis, and the second its activation.
    assertEquals(Set.of("com.microsoft.QLinearConcat", "com.microsoft.FusedGemm"), untried);
  }

  @Test
  void noNodeIgnoresAnUnknownAttribute() {
    for (Sketch sketch : Sketches.distinct()) {
      for (int n = 0; n < sketch.graph.getNodeCount(); n++) {
        Wire.Node node = sketch.graph.getNode(n);
        sketch.graph.setNode(n, node.toBuilder().addAttribute(Sketch.attribute(with("novel", 1))));
        byte[] bytes = Sketch.bytes(sketch.model());
        assertThrows(
            InvalidInputException.class,
            () -> Network.load(bytes, LoadOptions.defaults()),
            sketch + " " + n);
        sketch.graph.setNode(n, node);
      }
    }
  }
}
