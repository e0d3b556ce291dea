package org.hexagondiff.tflite;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.GZIPOutputStream;
import org.hexagondiff.Diff;
import org.hexagondiff.DiffOptions;
import org.hexagondiff.InferenceRuntime;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.LoadOptions;
import org.hexagondiff.ModelSource;
import org.hexagondiff.Network;
import org.hexagondiff.NetworkPair;
import org.hexagondiff.Norm;
import org.hexagondiff.Options;
import org.hexagondiff.Port;
import org.hexagondiff.Property;
import org.hexagondiff.Reason;
import org.hexagondiff.Region;
import org.hexagondiff.Result;
import org.hexagondiff.Verdict;
import org.hexagondiff.model.Choices;
import org.hexagondiff.model.Head;
import org.hexagondiff.onnx.Sketch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** TFLite files through the public API. */
class TflitePairsTest {
  private static final Path FLOAT = Path.of("../testdata/tflite/dense_float32.tflite");
  private static final Path INT8 = FLOAT.resolveSibling("dense_int8.tflite");
  private static final Region ALL = Region.box(new double[] {-4}, new double[] {4});
  private static final Options ONE_THREAD = Options.defaults().withThreads(1);
  private static final List<Recording> KERAS = Recording.of("keras.zip");

  private static Recording keras(String name) {
    return named(KERAS, name);
  }

  private static Recording named(List<Recording> all, String name) {
    return all.stream().filter(each -> each.name().equals(name)).findFirst().orElseThrow();
  }

  private static Network load(String name) {
    return Network.load(keras(name).model(), LoadOptions.defaults());
  }

  private static Network on(InferenceRuntime runtime) {
    return Network.load(INT8, LoadOptions.defaults().withRuntime(runtime));
  }

  /** The points are far closer than a step of the input, so they reach every code. */
  private static double largestDifference(Network first, Network second) {
    double largest = 0;
    for (int k = -1000; k <= 1000; k++) {
      double[] x = {k / 250.0};
      largest = Math.max(largest, Math.abs(first.evaluate(x)[0] - second.evaluate(x)[0]));
    }
    return largest;
  }

  @Test
  void theBoundBetweenTwoRuntimesIsExact() {
    Network reference = on(InferenceRuntime.LITERT);
    Network usual = on(InferenceRuntime.XNNPACK);
    double largest = largestDifference(reference, usual);
    assertTrue(largest > 0);
    Result result = NetworkPair.prepare(reference, usual).bound(ALL, Norm.LINF, 0.001, ONE_THREAD);
    assertEquals(largest, result.bound().orElseThrow(), 1e-9);
  }

  /** The range is 255, so the step is 1 and each input is a tie. */
  @Test
  void twoRuntimesShareNoDynamicRounding() {
    byte[] model = named(Recording.of("operators.zip"), "CONV_2D-float32-dynamic-1").model();
    double[] ties = new double[7 * 6 * 4];
    Arrays.setAll(ties, i -> i * 51 % 256 - 127.5);
    Result result =
        NetworkPair.prepare(
                Network.load(model, LoadOptions.defaults().withRuntime(InferenceRuntime.LITERT)),
                Network.load(model, LoadOptions.defaults().withRuntime(InferenceRuntime.XNNPACK)))
            .bound(Region.box(ties, ties), Norm.LINF, 0.05, ONE_THREAD.withMaxSubproblems(1));
    double betweenInterpreters = 3.1875;
    assertTrue(result.bound().orElseThrow() >= betweenInterpreters);
  }

  @Test
  void aFloatModelComparesWithIntegerPortsOnEveryRuntime() {
    Network real = Network.load(FLOAT);
    double largest =
        Math.max(
            largestDifference(real, on(InferenceRuntime.LITERT)),
            largestDifference(real, on(InferenceRuntime.XNNPACK)));
    Result result =
        NetworkPair.prepare(real, Network.load(INT8)).bound(ALL, Norm.LINF, 0.01, ONE_THREAD);
    double bound = result.bound().orElseThrow();
    assertTrue(largest <= bound && bound < 1.05 * largest, largest + " against " + bound);
    assertFalse(real.dependsOnRuntime());
  }

  /** Its pools and broadcasts have operands that the real operators do not read. */
  @Test
  void boundsOverABoxHoldAtItsCorners() {
    Network real = load("blocks-float32");
    Network quantised = load("blocks-int8");
    double[] lower = new double[real.inputSize()];
    Arrays.setAll(lower, i -> Math.sin(i));
    double[] upper = Arrays.stream(lower).map(x -> x + 0.01).toArray();
    Options onePass = ONE_THREAD.withMaxSubproblems(1).withAttack(false).withOptimisation(false);
    Result result =
        NetworkPair.prepare(real, quantised)
            .bound(Region.box(lower, upper), Norm.LINF, 0.05, onePass);
    for (double[] corner : List.of(lower, upper)) {
      double apart = Math.abs(real.evaluate(corner)[0] - quantised.evaluate(corner)[0]);
      assertTrue(apart <= result.bound().orElseThrow());
    }
  }

  @Test
  void aPairMayMixTheFormatsButNotTheLayouts() {
    Network relu = onnxRelu(1, 1);
    Result mixed =
        NetworkPair.prepare(relu, Network.load(INT8)).bound(ALL, Norm.LINF, 0.01, ONE_THREAD);
    double largest = largestDifference(relu, on(InferenceRuntime.XNNPACK));
    assertEquals(1.02 * largest, mixed.bound().orElseThrow(), 0.02 * largest);
    Network channelsFirst = onnxRelu(1, 3, 8, 8);
    Network channelsLast = load("blocks-float32");
    InvalidInputException clash =
        assertThrows(
            InvalidInputException.class, () -> NetworkPair.prepare(channelsFirst, channelsLast));
    assertTrue(clash.getMessage().contains("different layouts"), clash.getMessage());
  }

  private static Network onnxRelu(int... shape) {
    return Network.load(
        Sketch.bytes(new Sketch(13, shape).then("Relu").model()), LoadOptions.defaults());
  }

  @Test
  void theLastNodesTellWhatTheScoresAre() {
    assertEquals(Head.Scale.SOFTMAX, scale("classifier-float16"));
    assertEquals(Head.Scale.PROBABILITIES, scale("classifier-uint8-ports"));
    assertEquals(Head.Scale.LOGITS, scale("blocks-int8"));
    Network first = load("classifier-float32");
    double[] centre = keras("classifier-float32").input(0, first.inputSize());
    Region box = Region.box(centre, Arrays.stream(centre).map(x -> x + 0.001).toArray());
    NetworkPair pair = NetworkPair.prepare(first, load("classifier-float16"));
    assertEquals(Verdict.EQUIVALENT, pair.verify(box, Property.top1(), ONE_THREAD).verdict());
  }

  private static Head.Scale scale(String name) {
    Head head = TfliteReader.of(keras(name).model()).apply(Choices.NONE).head();
    return ((Head.Classes) head).rankings().values().iterator().next().scale();
  }

  @Test
  void outputsGoByTheirNamesInTheSignature() {
    List<String> names =
        load("two_ports-float32").outputs().stream().map(Port::name).sorted().toList();
    assertEquals(List.of("brake", "steer"), names);
    LoadOptions one = LoadOptions.defaults().withOutput("steer");
    assertEquals(2, Network.load(keras("two_ports-float32").model(), one).outputSize());
  }

  @Test
  void aDiffSeesFloat16Weights() {
    ModelSource first = ModelSource.of("first", keras("classifier-float32").model());
    ModelSource second = ModelSource.of("second", keras("classifier-float16").model());
    assertTrue(Diff.of(first, first, DiffOptions.defaults()).isUnchanged());
    assertFalse(Diff.of(first, second, DiffOptions.defaults()).isUnchanged());
  }

  @Test
  void aFileIsKnownByItsContents(@TempDir Path folder) throws IOException {
    Path packed = folder.resolve("model.lite.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
      Files.copy(INT8, out);
    }
    double[] x = {0.5};
    assertArrayEquals(Network.load(INT8).evaluate(x), Network.load(packed).evaluate(x));
    Path cut =
        Files.write(folder.resolve("cut.tflite"), Arrays.copyOf(Files.readAllBytes(INT8), 900));
    String message =
        assertThrows(InvalidInputException.class, () -> Network.load(cut)).getMessage();
    assertEquals(cut + ": not a TFLite model, or one that is cut short or damaged", message);
  }

  @Test
  void whatIsNotReadIsRefusedByName() {
    assertRefused(
        "unread_operator.tflite", "it has TFLite operators that are not supported: ATAN2");
    assertRefused(
        "unread_option.tflite", "ADD node 't1': fused_activation_function = 4 is not supported");
    assertRefused(
        "groups_with_one_scale.tflite",
        "CONV_2D node 't3': with groups and float inputs, LiteRT reads past its weights' one scale");
    assertRefused(
        "compressed.tflite", "its weights are compressed for TFLite Micro, which is not supported");
  }

  @Test
  void metadataThatAllowsFloat16LeavesXnnpackUnproved() {
    Network marked = Network.load(FLOAT.resolveSibling("sums_in_float16.tflite"));
    Region box = Region.box(new double[4], new double[] {1, 1, 1, 1});
    Result result =
        NetworkPair.prepare(marked, onnxRelu(1, 4)).verify(box, Property.epsilon(1e-4), ONE_THREAD);
    assertEquals(Reason.RUNTIME, result.reason().orElseThrow());
  }

  private static void assertRefused(String name, String why) {
    Path file = FLOAT.resolveSibling(name);
    assertEquals(
        file + ": " + why,
        assertThrows(InvalidInputException.class, () -> Network.load(file)).getMessage());
  }

  @Test
  void theManualNamesEveryOperator() throws IOException {
    Set<String> unnamed = new TreeSet<>(TfliteOperators.names());
    List.of(Files.readString(Path.of("../docs/reference/tflite.md")).split("\\W+", -1))
        .forEach(unnamed::remove);
    assertEquals(Set.of(), unnamed);
  }
}
