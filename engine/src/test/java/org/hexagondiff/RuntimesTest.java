package org.hexagondiff;

import static org.hexagondiff.InferenceRuntime.LITERT;
import static org.hexagondiff.InferenceRuntime.ONNXRUNTIME;
import static org.hexagondiff.InferenceRuntime.STANDARD;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.hexagondiff.onnx.Sketch;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Questions about a model whose product saturates on a CPU without VNNI. */
class RuntimesTest {
  private static final Path FOLDER = Path.of("..", "testdata", "faults", "int8_runtime_saturates");
  private static final Options OPTIONS = Options.defaults().withTimeout(Duration.ofSeconds(60));
  private static final Sketch.Setting KERNEL = Sketch.list("kernel_shape", 2);
  private static final Region BRIGHT =
      Region.box(new double[] {0.9, 1, 1, 1}, new double[] {1, 1, 1, 1});

  private static Network load(String which, @Nullable InferenceRuntime runtime) {
    LoadOptions options = LoadOptions.defaults();
    return Network.load(
        FOLDER.resolve(which + ".onnx"), runtime == null ? options : options.withRuntime(runtime));
  }

  private static NetworkPair pair(@Nullable InferenceRuntime runtime) {
    return NetworkPair.prepare(load("first", runtime), load("second", runtime));
  }

  @Test
  void theAnswerNamesTheRuntimeThatBreaksIt() {
    assertEquals(
        Verdict.EQUIVALENT, pair(STANDARD).verify(BRIGHT, Property.top1(), OPTIONS).verdict());
    Result result = pair(null).verify(BRIGHT, Property.top1(), OPTIONS);
    assertEquals(Verdict.DIFFERENT, result.verdict());
    RuntimeFinding finding = result.runtime().orElseThrow();
    assertEquals(ONNXRUNTIME, finding.second());
    assertEquals(Optional.of("y_QuantizeLinear_Input"), finding.node());
    assertTrue(finding.cure().orElseThrow().contains("reduce_range"));
    assertEquals(List.of(STANDARD, STANDARD), finding.provedOn());
  }

  @Test
  void aNamedRuntimeStillCoversBothKindsOfCpu() {
    Result result = pair(ONNXRUNTIME).verify(BRIGHT, Property.top1(), OPTIONS);
    assertEquals(Verdict.DIFFERENT, result.verdict());
    assertEquals(List.of(), result.runtime().orElseThrow().provedOn());
  }

  @Test
  void aBoundIsTheLargestOfAll() {
    Result result = pair(null).bound(BRIGHT, Norm.LINF, 0.05, OPTIONS);
    assertEquals(Verdict.EQUIVALENT, result.verdict());
    assertEquals(0.988, result.found().orElseThrow(), 0.001);
    assertTrue(result.outputs().get(0).bound().orElseThrow() >= 0.988);
    assertTrue(pair(STANDARD).bound(BRIGHT, Norm.LINF, 1, OPTIONS).bound().orElseThrow() < 0.1);
  }

  @Test
  void oneFileIsComparedOnTwoRuntimes() {
    Property same = Property.epsilon(0);
    NetworkPair twice = NetworkPair.prepare(load("second", null), load("second", null));
    assertEquals(Verdict.EQUIVALENT, twice.verify(BRIGHT, same, OPTIONS).verdict());
    NetworkPair apart = NetworkPair.prepare(load("second", STANDARD), load("second", ONNXRUNTIME));
    assertEquals(Verdict.DIFFERENT, apart.verify(BRIGHT, same, OPTIONS).verdict());
  }

  @Test
  void partsCoverEveryRuntime() {
    NetworkPair pair = pair(null);
    Region box = Region.box(new double[] {0.9, 0.9, 0.9, 0.9}, new double[] {1, 1, 1, 1});
    Options blind = OPTIONS.withAttack(false);
    Division division = Division.of(pair, new Question.Holds(Property.top1()), box, 2, blind);
    assertFalse(division.parts().isEmpty());
    assertTrue(Part.whole(1).isCoveredBy(division.parts()));
    for (Part part : division.parts()) {
      assertEquals(
          Verdict.DIFFERENT, pair.verify(box, Property.top1(), OPTIONS.withPart(part)).verdict());
    }
  }

  @Test
  void aNodeThatIsNotFollowedLeavesItUnknown(@TempDir Path folder) {
    Sketch tokens =
        new Sketch(13, 1, 2, 2).then("QuantizeLinear", 0.5).then("DequantizeLinear", 0.5);
    tokens.then("MatMul", Sketch.weights(2, 2)).then("Add", Sketch.weights(2));
    Network model =
        Network.load(tokens.then("QuantizeLinear", 0.5).then("DequantizeLinear", 0.5).save(folder));
    Result result = NetworkPair.prepare(model, model).verify(BRIGHT, Property.epsilon(1), OPTIONS);
    assertEquals(Optional.of(Reason.RUNTIME), result.reason());
    assertEquals(Remedy.NAME_RUNTIME, result.outlook().orElseThrow().remedy());
    assertTrue(result.bound().isEmpty());
    assertTrue(result.notes().toString().contains("declared shapes"), result.notes().toString());
  }

  @Test
  void quantisersMayMergeAcrossNodesThatChangeNothing(@TempDir Path folder) {
    for (Sketch dropped :
        List.of(
            rounded().then("Transpose").then("Transpose"),
            rounded().then("Expand", Sketch.longs(1, 4)),
            rounded().then("Slice", Sketch.longs(0), Sketch.longs(Long.MAX_VALUE)))) {
      assertEquals(Optional.of(Reason.RUNTIME), againstItself(dropped, folder).reason());
    }
    for (Sketch kept :
        List.of(rounded().then("Transpose"), rounded().then("Expand", Sketch.longs(2, 4)))) {
      assertEquals(Verdict.EQUIVALENT, againstItself(kept, folder).verdict());
    }
  }

  @Test
  void whatASessionMayFuseInOtherWaysIsRefused(@TempDir Path folder) {
    Sketch listed = rounded();
    listed.graph.addInput(Sketch.port(listed.graph.getInitializer(0).getName(), Sketch.FLOAT));
    Sketch flipped = rounded();
    flipped.node("DequantizeLinear", Sketch.codes(Sketch.INT8, 4, 4), 0.01);
    flipped.node("Gemm", Sketch.resultOf(1), Sketch.LAST).then("Transpose");
    Sketch mean = rounded().then("ReduceMean").then("Flatten").then("QuantizeLinear", 0.25);
    for (Sketch each : List.of(listed, flipped, mean.then("DequantizeLinear", 0.25).then("Neg"))) {
      assertEquals(Optional.of(Reason.RUNTIME), againstItself(each, folder).reason());
    }
  }

  @Test
  void aSessionMayChangeAFloatModel(@TempDir Path folder) {
    Sketch norm = new Sketch(13, 1, 4).then("Neg").then("Pow", 4).then("ReduceMean");
    norm.then("Add", 1).then("Sqrt").node("Div", Sketch.resultOf(0), Sketch.LAST);
    Sketch still = new Sketch(13, 1, 4).then("Transpose", Sketch.list("perm", 0, 1));
    Sketch ceiled = padded(13).then("AveragePool", KERNEL, Sketch.with("ceil_mode", 1));
    for (Sketch each : List.of(norm, still.then("Gemm", Sketch.weights(4, 4)), ceiled)) {
      Network model = Network.load(each.save(folder));
      Result result =
          NetworkPair.prepare(model, model).verify(BRIGHT, Property.epsilon(1), OPTIONS);
      assertEquals(Optional.of(Reason.RUNTIME), result.reason());
    }
    Sketch idle = new Sketch(13, 1, 1, 4).then("Pad", Sketch.longs(new long[6]));
    idle.then("AveragePool", KERNEL, Sketch.with("ceil_mode", 1));
    assertEquals(Verdict.EQUIVALENT, onTwoRuntimes(idle, folder).verdict());
    for (int opset : new int[] {10, 13}) {
      Result result = onTwoRuntimes(padded(opset).then("MaxPool", KERNEL), folder);
      assertEquals(Verdict.DIFFERENT, result.verdict());
    }
  }

  private static Sketch padded(int opset) {
    long[] pads = {0, 0, 1, 0, 0, 0};
    return new Sketch(opset, 1, 1, 4)
        .then("Neg")
        .then("Pad", opset < 11 ? Sketch.list("pads", pads) : Sketch.longs(pads));
  }

  private static Result onTwoRuntimes(Sketch sketch, Path folder) {
    Path file = sketch.save(folder);
    Network standard = Network.load(file, LoadOptions.defaults().withRuntime(STANDARD));
    Network session = Network.load(file, LoadOptions.defaults().withRuntime(ONNXRUNTIME));
    return NetworkPair.prepare(standard, session).verify(BRIGHT, Property.epsilon(0.1), OPTIONS);
  }

  private static Sketch rounded() {
    return new Sketch(13, 1, 4).then("QuantizeLinear", 0.25).then("DequantizeLinear", 0.25);
  }

  private static Result againstItself(Sketch start, Path folder) {
    Network model =
        Network.load(start.then("QuantizeLinear", 0.3).then("DequantizeLinear", 0.3).save(folder));
    return NetworkPair.prepare(model, model).verify(BRIGHT, Property.epsilon(1), OPTIONS);
  }

  @Test
  void noTimeLeavesNoBound() {
    Result result = pair(null).verify(BRIGHT, Property.top1(), OPTIONS.withTimeout(Duration.ZERO));
    assertEquals(Optional.of(Reason.TIMEOUT), result.reason());
    assertTrue(result.bound().isEmpty());
  }

  @Test
  void onlyQuantisedModelsDependOnTheRuntime() {
    assertFalse(load("first", null).dependsOnRuntime());
    assertTrue(load("second", null).dependsOnRuntime());
    assertEquals(List.of(STANDARD, ONNXRUNTIME), load("second", null).runtimes());
    assertThrows(InvalidInputException.class, () -> load("second", LITERT));
  }
}
