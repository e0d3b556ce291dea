package org.hexagondiff.diff;

import static org.hexagondiff.Diff.Verdict.CHANGED;
import static org.hexagondiff.Diff.Verdict.IDENTICAL;
import static org.hexagondiff.Diff.Verdict.ROUNDED;
import static org.hexagondiff.Diff.Verdict.UNKNOWN;
import static org.hexagondiff.diff.Models.diff;
import static org.hexagondiff.onnx.Sketch.LAST;
import static org.hexagondiff.onnx.Sketch.floats;
import static org.hexagondiff.onnx.Sketch.line;
import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.longs;
import static org.hexagondiff.onnx.Sketch.resultOf;
import static org.hexagondiff.onnx.Sketch.shaped;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ai.onnxruntime.OrtSession.SessionOptions.OptLevel;
import java.nio.file.Path;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.hexagondiff.Diff;
import org.hexagondiff.DiffOptions;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.LoadOptions;
import org.hexagondiff.Network;
import org.hexagondiff.onnx.Sketch;
import org.hexagondiff.onnx.Wire;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiffTest {
  private static Sketch row() {
    return new Sketch(17, 1, 2);
  }

  private static Wire.Tensor matrix(float... values) {
    return shaped(floats(values), values.length / 2, 2);
  }

  private static void assertChange(Diff.Kind kind, String node, Diff diff) {
    assertEquals(CHANGED, diff.verdict(), diff::toString);
    assertEquals(1, diff.changes().size(), diff::toString);
    assertEquals(kind, diff.changes().get(0).kind());
    assertEquals(List.of(node), diff.changes().get(0).firstNodes());
  }

  @Test
  void onlyExactFoldingIsIdentical() {
    Function<Wire.Tensor, Sketch> product = weights -> row().then("MatMul", weights);
    Wire.Tensor stored = matrix(1, 2, 3, 4);
    assertEquals(
        IDENTICAL,
        diff(product.apply(stored).then("Div", 2), product.apply(matrix(.5f, 1, 1.5f, 2)))
            .verdict());
    Diff thirds =
        diff(
            product.apply(stored).then("Div", 3), product.apply(matrix(1 / 3f, 2 / 3f, 1, 4 / 3f)));
    assertEquals(ROUNDED, thirds.verdict());
    assertEquals(0x1p-25, thirds.deviation(), 1e-12);
    // The two factors are one double, but not one real number.
    Sketch nearly = row().then("Div", 3).then("Mul", 3);
    assertEquals(ROUNDED, diff(nearly, row().then("Identity")).verdict());
  }

  @Test
  void theToleranceDividesRoundedFromChanged() {
    byte[] first = Sketch.bytes(row().then("MatMul", matrix(1, 2, 3, 4)).model());
    byte[] second = Sketch.bytes(row().then("MatMul", matrix(1, 2, 3, 4.25f)).model());
    Diff strict = diff(first, second, DiffOptions.defaults().withTolerance(0.0624));
    assertChange(Diff.Kind.WEIGHTS, "n0", strict);
    assertEquals(0.25, strict.changes().get(0).size().orElseThrow());
    assertEquals(
        ROUNDED, diff(first, second, DiffOptions.defaults().withTolerance(0.0625)).verdict());
    assertThrows(InvalidInputException.class, () -> DiffOptions.defaults().withTolerance(1));
  }

  @Test
  void aNormalisationFoldsIntoTheLayerAfterIt() {
    Sketch apart =
        row()
            .then("Sub", floats(1, 2))
            .then("Mul", floats(2, 4))
            .then("MatMul", matrix(1, 2, 3, 4));
    DoubleFunction<Sketch> folded =
        bias -> row().then("Gemm", matrix(2, 4, 12, 16), floats(-26, (float) bias));
    assertEquals(ROUNDED, diff(apart, folded.apply(-36)).verdict());
    assertEquals(CHANGED, diff(apart, folded.apply(-36.01)).verdict());
  }

  @Test
  void aRunOverrulesAToleranceThatCancellationDefeats() {
    DoubleFunction<Sketch> shifted = by -> row().then("Add", 1e6).then("Sub", by);
    assertEquals(CHANGED, diff(shifted.apply(1e6), shifted.apply(1e6 + 0.5)).verdict());
  }

  @Test
  void aLargeConstantHidesNoChangeInASmallOne() {
    List<DoubleFunction<Sketch>> models =
        List.of(
            bias -> row().then("Gemm", matrix(1, 2, 3, 4), floats(-1e9f, (float) bias)),
            bias -> row().then("Add", bias).then("Clip", -65504, 65504),
            bias -> row().then("Sigmoid").node("Sub", 1, LAST).then("Add", bias * 1e-7).then("Log"),
            bias -> masking(row().then("Add", floats(0, (float) bias))));
    for (DoubleFunction<Sketch> model : models) {
      assertEquals(CHANGED, diff(model.apply(0.5), model.apply(0.501)).verdict());
    }
    DoubleFunction<Sketch> folded = bias -> masking(row().then("Add", bias));
    Sketch apart = masking(row().then("Add", 0.1).then("Add", 0.2));
    assertEquals(ROUNDED, diff(apart, folded.apply(0.3)).verdict());
    assertEquals(CHANGED, diff(apart, folded.apply(0.301)).verdict());
  }

  /** Adds a free mask to the scores so far, as transformers do. */
  private static Sketch masking(Sketch scores) {
    Sketch.Result last = resultOf(scores.graph.getNodeCount() - 1);
    scores.graph.addInput(Sketch.port("mask", Sketch.FLOAT, 1, 2));
    return scores.node("Sub", 1, "mask").then("Mul", -3.4e38).then("Add", last).then("Softmax");
  }

  @Test
  void aBiasMayHaveCancelledOnlyWhereBothCopiesWereFolded() {
    Wire.Tensor weights = shaped(floats(.1f, .2f, .3f, .4f, .5f, .6f), 2, 3);
    Wire.Tensor rounded = shaped(floats(Math.nextUp(.1f), .2f, .3f, .4f, .5f, .6f), 2, 3);
    Sketch first = row().then("Gemm", weights, floats(1, -1, 1e-3f));
    Wire.Tensor near = floats(1, -1, 1.0001e-3f);
    assertEquals(ROUNDED, diff(first, row().then("Gemm", rounded, near)).verdict());
    assertEquals(CHANGED, diff(first, row().then("Gemm", weights, near)).verdict());
  }

  @Test
  void aLabelIsNeverRounded() {
    Function<Long, Sketch> labelled =
        label -> row().then("ArgMax", with("axis", 1)).node("Gather", longs(1, label), LAST);
    assertEquals(CHANGED, diff(labelled.apply(20240101L), labelled.apply(20240102L)).verdict());
  }

  @Test
  void whatAnEvenSizeHidesIsSeen() {
    IntFunction<Sketch> pooled =
        ceiling ->
            new Sketch(17, 1, 1, -1, -1)
                .then(
                    "MaxPool",
                    list("kernel_shape", 2, 2),
                    list("strides", 2, 2),
                    with("ceil_mode", ceiling));
    Diff diff = diff(pooled.apply(0), pooled.apply(1));
    assertEquals(CHANGED, diff.verdict());
    assertEquals(List.of("'x' has the shape [1, 1, 65, 65]"), diff.conditions());
  }

  @Test
  void portsAreKnownByTheStemsOfTheirNames() {
    List<String> theirs = List.of("serving_default_mask:0", "serving_default_x:0");
    assertArrayEquals(new int[] {1, 0}, PortComparison.partners(List.of("x", "Mask"), theirs));
  }

  @Test
  void channelsLastMeetsChannelsFirst() {
    Sketch first =
        new Sketch(17, 1, 2, 4, 5)
            .then("Conv", weights(3, 2, 3, 3), list("pads", 1, 0, 0, 2))
            .then("Relu");
    Function<Wire.Tensor, Sketch> last =
        pads ->
            new Sketch(17, 1, 4, 5, 2)
                .then("Pad", pads)
                .then("Transpose", list("perm", 0, 3, 1, 2))
                .then("Conv", weights(3, 2, 3, 3))
                .then("Transpose", list("perm", 0, 2, 3, 1))
                .then("Relu");
    Diff same = diff(first, last.apply(longs(0, 1, 0, 0, 0, 0, 2, 0)));
    assertEquals(IDENTICAL, same.verdict());
    assertEquals(0, same.outputs().get(0).difference(), 1e-12);
    assertTrue(same.notes().get(0).contains("'x' has its channels last"));
    assertChange(
        Diff.Kind.ATTRIBUTES, "n0", diff(first, last.apply(longs(0, 0, 0, 0, 0, 1, 2, 0))));
  }

  @Test
  void dynamicSidesAreSizedAcrossLayouts() {
    Sketch open = new Sketch(17, 1, 3, 8, 6).then("Relu");
    open.graph.setInput(0, Sketch.port("x", Sketch.FLOAT, -1, 3, -1, -1));
    Sketch last = new Sketch(17, 1, 8, 6, 3).then("Transpose", list("perm", 0, 3, 1, 2));
    last.then("Relu").graph.setInput(0, Sketch.port("x", Sketch.FLOAT, -1, -1, -1, 3));
    Sketch sized = new Sketch(17, 1, 3, 8, 6).then("Relu");
    assertEquals(IDENTICAL, diff(sized, last).verdict());
    assertEquals(IDENTICAL, diff(last, sized).verdict());
    DiffOptions stated =
        DiffOptions.defaults()
            .withLoading(LoadOptions.defaults().withShape("x", List.of(1, 3, 8, 6)));
    Diff diff = diff(Sketch.bytes(open.model()), Sketch.bytes(last.model()), stated);
    assertEquals(IDENTICAL, diff.verdict(), diff::toString);
  }

  @Test
  void aMatrixThatComesOutTransposedIsAChange() {
    Sketch turned = new Sketch(17, 1, 4, 6).then("Relu").then("Transpose", list("perm", 0, 2, 1));
    assertChange(Diff.Kind.PORTS, "t0", diff(new Sketch(17, 1, 4, 6).then("Relu"), turned));
  }

  @Test
  void aSourceThatIsPairedLateHidesNoWire() {
    Function<Boolean, Sketch> model =
        rewired -> {
          Sketch sketch = row().node("Sigmoid", "x");
          if (rewired) {
            sketch.node("Tanh", "x").then("Relu").then("my:Op", resultOf(1), resultOf(0));
          } else {
            sketch.node("Relu", "x").node("Sub", resultOf(0), resultOf(0)).then("Add", "x");
            sketch.then("Tanh").node("my:Op", resultOf(1), LAST, resultOf(0));
          }
          return sketch;
        };
    assertFalse(diff(model.apply(false), model.apply(true)).isUnchanged());
  }

  @Test
  void anActivationThatAQuantiserAbsorbedIsNotCalledRemoved() {
    Sketch first = row().then("Tanh").then("Relu").then("Sigmoid");
    Sketch second = row().then("Neg").node("Tanh", "x").then("QuantizeLinear", 0.25);
    Diff diff = diff(first, second.then("DequantizeLinear", 0.25).then("Sigmoid"));
    assertTrue(diff.summary().contains("1 quantiser added"), diff::toString);
    assertFalse(diff.summary().contains("1 node removed"), diff::toString);
  }

  @Test
  void anotherSpellingIsUnknown() {
    Sketch before = new Sketch(17, 1, 1, 4).then("Tanh").then("MaxPool", list("kernel_shape", 2));
    Sketch after = new Sketch(17, 1, 1, 4).then("MaxPool", list("kernel_shape", 2)).then("Tanh");
    assertEquals(UNKNOWN, diff(before, after).verdict());
    Sketch plain =
        row().then("MatMul", matrix(1, 2, 3, 4)).then("Relu").then("MatMul", matrix(5, 6, 7, 8));
    Sketch permuted =
        row().then("MatMul", matrix(2, 1, 4, 3)).then("Relu").then("MatMul", matrix(7, 8, 5, 6));
    assertEquals(UNKNOWN, diff(plain, permuted).verdict());
  }

  @Test
  void anOperatorWithNoLoweringIsNoObstacle(@TempDir Path folder) throws Exception {
    DoubleFunction<Sketch> model =
        alpha -> {
          Sketch sketch = Models.block(new Sketch(17, 1, 2, 4, 4), 2);
          sketch.then("LRN", with("size", 3), with("alpha", alpha));
          Models.block(sketch, 3).then("GridSample", weights(1, 3, 3, 2));
          return Models.block(sketch, 3).then("Relu");
        };
    byte[] copy = Models.optimised(model.apply(0.5).model(), OptLevel.EXTENDED_OPT, folder);
    Diff same = diff(Sketch.bytes(model.apply(0.5).model()), copy, DiffOptions.defaults());
    assertEquals(ROUNDED, same.verdict(), same::toString);
    Diff other = diff(Sketch.bytes(model.apply(0.6).model()), copy, DiffOptions.defaults());
    assertChange(Diff.Kind.ATTRIBUTES, "n2", other);
    for (Mutations.Mutant mutant : Mutations.of(model.apply(0.5).model(), 1)) {
      if (mutant.kind().startsWith("weight") || mutant.kind().startsWith("attribute")) {
        assertEquals(
            CHANGED, diff(model.apply(0.5).model(), mutant.model()).verdict(), mutant::toString);
      }
    }
  }

  @Test
  void anOperatorWithNoLoweringIsAlikeOnlyUnderOneDefinition() {
    IntFunction<Sketch> model =
        opset -> new Sketch(opset, 1, 1, 2, 2).then("GridSample", weights(1, 1, 1, 2));
    assertEquals(IDENTICAL, diff(model.apply(16), model.apply(19)).verdict());
    assertEquals(UNKNOWN, diff(model.apply(19), model.apply(20)).verdict());
    assertEquals(
        UNKNOWN, diff(row().then("my:Op"), row().then("my:Op", with("fast", 1))).verdict());
    assertEquals(UNKNOWN, diff(row().then("my:Op"), row().then("your:Op")).verdict());
    IntFunction<Sketch> set = output -> row().then("my:Op", with("output", output));
    assertEquals(CHANGED, diff(set.apply(1), set.apply(2)).verdict());
    Function<Long, Sketch> seeded = seed -> row().then("my:Hash", longs(seed));
    assertEquals(CHANGED, diff(seeded.apply(1L << 40), seeded.apply((1L << 40) + 1)).verdict());
    assertEquals(UNKNOWN, diff(seeded.apply(1L << 60), seeded.apply((1L << 60) + 1)).verdict());
  }

  @Test
  void subgraphsAndFunctionsCount() {
    Function<String, Sketch> branching =
        other ->
            row()
                .then("ReduceMax", with("keepdims", 0))
                .then("Greater", 0)
                .then("Identity")
                .node("Neg", "x")
                .branch(resultOf(2), "Relu", other);
    assertEquals(IDENTICAL, diff(branching.apply("Tanh"), branching.apply("Tanh")).verdict());
    assertEquals(UNKNOWN, diff(branching.apply("Tanh"), branching.apply("Sigmoid")).verdict());
    Function<String, Sketch> calling =
        kind -> row().defining(Sketch.function("F", line("y = " + kind + " x"))).then("local:F");
    assertEquals(IDENTICAL, diff(calling.apply("Tanh"), row().then("Tanh")).verdict());
    assertEquals(CHANGED, diff(calling.apply("Tanh"), calling.apply("Sigmoid")).verdict());
  }

  @Test
  void whatBecomesOfANanCounts() {
    DoubleFunction<Sketch> guarded =
        fill -> row().then("Sqrt").then("IsNaN").then("Where", fill, resultOf(0));
    assertEquals(IDENTICAL, diff(guarded.apply(1), guarded.apply(1)).verdict());
    assertEquals(CHANGED, diff(guarded.apply(1), guarded.apply(2)).verdict());
    assertEquals(UNKNOWN, diff(guarded.apply(1), row().then("Sqrt")).verdict());
    Function<String, Sketch> muted = kind -> row().then(kind).then("Mul", 0).then("Add", "x");
    assertEquals(IDENTICAL, diff(muted.apply("Tanh"), row().then("Identity")).verdict());
    assertFalse(diff(muted.apply("Log"), row().then("Identity")).isUnchanged());
  }

  @Test
  void portsCount() {
    Function<List<String>, Sketch> returning =
        names -> {
          Sketch sketch = row().then("Relu").node("Tanh", "x");
          names.forEach(name -> sketch.graph.addOutput(Wire.Port.newBuilder().setName(name)));
          return sketch;
        };
    Sketch both = returning.apply(List.of("t0", "t1"));
    assertEquals(
        List.of("2 ports reordered"), diff(both, returning.apply(List.of("t1", "t0"))).summary());
    assertEquals(CHANGED, diff(both, returning.apply(List.of("t0"))).verdict());
    Sketch plain = row().then("Relu");
    assertChange(Diff.Kind.PORTS, "t0", diff(plain, row().then("Relu").then("Reshape", longs(2))));
    assertChange(
        Diff.Kind.PORTS,
        "t0",
        diff(plain, row().then("Relu").then("Cast", with("to", Sketch.DOUBLE))));
  }

  /** Token ids of any length, with an embedding for each word and for each of 40 places. */
  private static Sketch text() {
    Sketch sketch = new Sketch(17, 1);
    sketch.graph.setInput(0, Sketch.port("x", Sketch.INT64, -1, -1));
    sketch.node("Gather", weights(100, 2), "x").node("Shape", "x", with("start", 1));
    return sketch.node("Slice", weights(40, 2), longs(0), LAST).then("Add", resultOf(0));
  }

  @Test
  void tablesAreComparedWholeAndAChosenSizeIsTold() {
    Diff same = diff(text(), text());
    assertEquals(IDENTICAL, same.verdict());
    assertEquals(List.of("'x' has the shape [1, 16]"), same.conditions());
    assertTrue(same.outputs().get(0).size() > 0);
    for (int table = 0; table < 2; table++) {
      Sketch other = text();
      Wire.Tensor.Builder stored = other.graph.getInitializer(table).toBuilder();
      other.graph.setInitializer(table, stored.setFloats(79, stored.getFloats(79) * 1.001f));
      assertChange(Diff.Kind.WEIGHTS, "n" + 2 * table, diff(text(), other));
    }
  }

  @Test
  void whatMixesTheSamplesOfABatchIsSeen() {
    Sketch plain = new Sketch(17, -1, 2).then("Tanh");
    Diff mixed = diff(plain, new Sketch(17, -1, 2).then("Tanh").then("CumSum", Sketch.index(0)));
    assertEquals(CHANGED, mixed.verdict());
    assertEquals(List.of("'x' has the shape [2, 2]"), mixed.conditions());
  }

  private static Sketch masked() {
    Sketch sketch = new Sketch(17, 1, 3, 2);
    sketch.graph.addInput(Sketch.port("mask", Sketch.INT32, 1, 3));
    return sketch;
  }

  @Test
  void fusedAttentionMeetsItsSpelling() {
    Sketch fused = masked();
    Wire.Tensor packed = shaped(floats(1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3), 2, 6);
    fused.then("ms:Attention", packed, "", "mask", with("num_heads", 1), with("scale", 0.5));
    Sketch spelt = masked();
    spelt.node("Cast", "mask", with("to", Sketch.FLOAT)).node("Sub", 1, LAST).then("Mul", -1e4);
    spelt.node("MatMul", "x", matrix(5, 6, 2, 3)).node("MatMul", "x", matrix(3, 4, 9, 1));
    spelt.then("Transpose", list("perm", 0, 2, 1)).node("MatMul", "x", matrix(1, 2, 7, 8));
    spelt.then("MatMul", resultOf(5)).then("Mul", 0.5).then("Add", resultOf(2));
    Diff diff = diff(spelt.then("Softmax").then("MatMul", resultOf(3)), fused);
    assertEquals(IDENTICAL, diff.verdict(), diff::toString);
    assertEquals(List.of("the attention mask holds only 0 and 1"), diff.conditions());

    // A length stands for the mask only where the padding comes last.
    Sketch counted = masked().node("ReduceSum", "mask", longs(1), with("keepdims", 0));
    counted.node("ms:Attention", "x", packed, "", LAST, with("num_heads", 1), with("scale", 0.5));
    assertEquals(CHANGED, diff(spelt, counted).verdict());
    assertEquals(IDENTICAL, diff(counted, counted).verdict());
  }

  @Test
  void loadedNetworksTellWhereTheyPart() {
    DoubleFunction<Network> network =
        weight ->
            Network.builder(1)
                .dense(new double[][] {{1}}, new double[] {5})
                .relu()
                .dense(new double[][] {{weight}}, new double[] {0})
                .tanh()
                .build();
    Diff diff = Diff.of(network.apply(0.1), network.apply(0.2), DiffOptions.defaults());
    assertChange(Diff.Kind.WEIGHTS, "layer 3", diff);
    assertEquals(
        "layer 3",
        diff.layers().stream()
            .filter(layer -> layer.difference() > 0)
            .findFirst()
            .orElseThrow()
            .firstNode());
  }

  @Test
  void aDamagedTensorIsRefusedAndNotComparedAsWritten() {
    Sketch cut = row().then("MatMul", shaped(floats(1, 2, 3), 2, 2));
    String message = assertThrows(InvalidInputException.class, () -> diff(cut, cut)).getMessage();
    assertTrue(message.startsWith("first: the tensor 'c0': it has 3 values"), message);
  }
}
