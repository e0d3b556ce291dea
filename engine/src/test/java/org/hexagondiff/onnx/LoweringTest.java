package org.hexagondiff.onnx;

import static org.hexagondiff.onnx.Sketch.FLOAT;
import static org.hexagondiff.onnx.Sketch.HALF;
import static org.hexagondiff.onnx.Sketch.INT8;
import static org.hexagondiff.onnx.Sketch.floats;
import static org.hexagondiff.onnx.Sketch.ints;
import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.longs;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Network;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.model.Choices;
import org.hexagondiff.onnx.catalogue.Spelling;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The layers that models turn into, which the bounds and the matching rely on. */
class LoweringTest {
  @TempDir Path folder;

  private Graph graph(Sketch sketch) {
    return OnnxReader.read(sketch.save(folder), Choices.NONE).graph();
  }

  private String layers(Sketch sketch) {
    List<String> kinds = new ArrayList<>();
    for (String line : Network.load(sketch.save(folder)).layers()) {
      kinds.add(line.split("[ ,]", -1)[1]);
    }
    return String.join(" ", kinds.subList(1, kinds.size()));
  }

  @Test
  void aBiasFoldsOnlyIntoAZeroBias() {
    Sketch sketch = new Sketch(13, 1, 3).then("MatMul", weights(3, 2)).then("Add", weights(2));
    assertEquals("Dense", layers(sketch));
    assertEquals("Dense Sparse", layers(sketch.then("Add", weights(2))));
  }

  @Test
  void shiftsThatCancelAreKept() {
    assertEquals("Sparse Sparse", layers(new Sketch(13, 3).then("Add", 1e8).then("Sub", 1e8)));
  }

  @Test
  void identitiesLeaveNoLayer() {
    assertEquals(
        "",
        layers(
            new Sketch(13, 2, 3)
                .then("Mul", 1)
                .then("Transpose")
                .then("Transpose")
                .then("Flatten")));
  }

  @Test
  void channelsLastLeavesNoTransposition() {
    Sketch sketch = new Sketch(13, 1, 4, 4, 1);
    for (int channels : new int[] {1, 2}) {
      sketch.then("Transpose", list("perm", 0, 3, 1, 2)).then("Pad", longs(0, 0, 1, 1, 0, 0, 1, 1));
      sketch.then("Conv", weights(2, channels, 3, 3)).then("Transpose", list("perm", 0, 2, 3, 1));
      sketch.then("Add", weights(2)).then("Relu");
    }
    sketch.then("Flatten").then("MatMul", weights(32, 2));
    assertEquals("Convolution Relu Convolution Relu Dense", layers(sketch));
  }

  @Test
  void speltOutActivationsAreOneLayer() {
    assertEquals("Silu", layers(new Sketch(13, 3).then("Sigmoid").then("Mul", "x")));
    assertEquals(
        "Gelu",
        layers(
            new Sketch(13, 3)
                .then("Div", 1.4142)
                .then("Erf")
                .then("Add", 1)
                .then("Mul", "x")
                .then("Mul", 0.5)));
    assertEquals(
        "HardSwish",
        layers(
            new Sketch(13, 3).then("Add", 3).then("Clip", 0, 6).then("Mul", "x").then("Div", 6)));
  }

  @Test
  void otherSpellingsAreOneLayerToo() {
    for (Spelling spelling : Spelling.values()) {
      String layers = layers(spelling.on(new Sketch(13, 3)));
      assertEquals(spelling.layer, layers.replace("Sparse", "").strip(), spelling.name());
    }
  }

  @Test
  void termsThatCancelAreNoSpelling() {
    Sketch inside = new Sketch(13, 3).then("Add", 900).then("Sub", 900).then("Sigmoid");
    Sketch outside = new Sketch(13, 3).then("Sigmoid").then("Add", 900).then("Sub", 900);
    assertEquals("Sparse Sparse Sigmoid Product", layers(inside.then("Mul", "x")));
    assertEquals("Sigmoid Sparse Sparse Product", layers(outside.then("Mul", "x")));
    Sketch beside = new Sketch(13, 3).then("Abs").then("Add", 1).node("Div", "x", Sketch.LAST);
    assertEquals("Softsign Sum Sparse Sum", layers(beside.then("Add", "x").then("Sub", "x")));
  }

  @Test
  void requantisingToTheSameGridAddsNothing() {
    Sketch sketch = new Sketch(13, 1, 4).then("QuantizeLinear", 0.1).then("DequantizeLinear", 0.1);
    String once = "Relu Sparse Relu Sparse Quantize";
    assertEquals(once, layers(sketch));
    sketch.then("Flatten").then("QuantizeLinear", 0.1).then("DequantizeLinear", 0.1);
    assertEquals(once, layers(sketch));
    sketch.then("QuantizeLinear", 0.2).then("DequantizeLinear", 0.2);
    assertEquals(once + " " + once, layers(sketch));
  }

  @Test
  void quantisationSaturatesAndSendsTiesToEven() {
    Sketch sketch = new Sketch(13, 5).then("QuantizeLinear", 0.5, ints(INT8, 1));
    assertArrayEquals(
        new double[] {1, 3, 3, -128, 127},
        Network.load(sketch.save(folder)).evaluate(new double[] {0.25, 0.75, 1.25, -99, 99}));
  }

  @Test
  void eachComputedFloat16TensorIsRounded() {
    Wire.Tensor third = ints(HALF, 0x3555);
    Sketch sketch =
        new Sketch(13, 2)
            .then("Cast", with("to", HALF))
            .then("Mul", third)
            .then("Relu")
            .then("Cast", with("to", FLOAT));
    assertEquals("Float16 Sparse Float16 Relu", layers(sketch));
    // 2049 rounds to 2048, and 5 * 1365 / 4096 to 1706 / 1024.
    assertArrayEquals(
        new double[] {682.5, 1706.0 / 1024},
        Network.load(sketch.save(folder)).evaluate(new double[] {2049, 5}));
  }

  @Test
  void aFloat16InputIsRounded() {
    Sketch sketch = new Sketch(13, 1).then("Identity");
    sketch.graph.setInput(0, Sketch.port("x", HALF, 1));
    assertEquals("Float16", layers(sketch));
    assertEquals("float16", Network.load(sketch.save(folder)).inputType());
  }

  @Test
  void onlyInexactNumbersCarryADerivation() {
    assertEquals("", derivation(new Sketch(13, 2).then("Div", 4)));
    assertNotEquals("", derivation(new Sketch(13, 2).then("Div", 3)));
    assertEquals(
        derivation(new Sketch(13, 2).then("Div", 3)),
        derivation(new Sketch(9, 1, 2).then("Div", 3)));
  }

  @Test
  void equalRoundedWeightsOfUnequalRealsHaveUnequalDerivations() {
    Sketch first = normalised(1e-30);
    Sketch second = normalised(2e-30);
    assertArrayEquals(
        ((Layer.Sparse) graph(first).layer(1)).weights(),
        ((Layer.Sparse) graph(second).layer(1)).weights());
    assertNotEquals(derivation(first), derivation(second));
  }

  private static Sketch normalised(double epsilon) {
    return new Sketch(13, 1, 1)
        .then(
            "BatchNormalization",
            floats(1),
            floats(0),
            floats(0),
            floats(1),
            with("epsilon", epsilon));
  }

  private String derivation(Sketch sketch) {
    return graph(sketch).nodes().get(1).derivation();
  }

  @Test
  void onlyAFinalSoftmaxSetsTheLogits() {
    Sketch sketch = new Sketch(13, 1, 3).then("Tanh").then("Softmax").then("Identity");
    assertEquals(1, graph(sketch).logits());
    assertFalse(graph(sketch.then("Cast", with("to", HALF))).endsInSoftmax());
  }

  @Test
  void aBuiltNetworkEqualsALoadedOne() {
    Sketch sketch =
        new Sketch(13, 2)
            .node(
                "MatMul",
                floats(1, 2, 3, -4).toBuilder().clearDims().addDims(2).addDims(2).build(),
                "x");
    sketch.then("Add", floats(0.5f, 1)).then("Relu").then("Tanh").then("Sigmoid").then("Softmax");
    Network.Builder builder =
        Network.builder(2).dense(new double[][] {{1, 2}, {3, -4}}, new double[] {0.5, 1});
    Network built = builder.relu().tanh().sigmoid().softmax().build();
    double[] input = {0.25, 0.125};
    assertArrayEquals(Network.load(sketch.save(folder)).evaluate(input), built.evaluate(input));
    assertThrows(
        InvalidInputException.class, () -> builder.dense(new double[][] {{1}}, new double[1]));
    assertThrows(
        InvalidInputException.class,
        () -> builder.dense(new double[][] {{1, Double.NaN}}, new double[1]));
  }

  @Test
  void aLargeMaxPoolStoresNothingForEachWindow() {
    int side = 419;
    double[] image = new Random(1).doubles(2L * side * side, -2, 1).toArray();
    for (String before : List.of("Relu", "Identity")) {
      Sketch sketch =
          new Sketch(13, 1, 2, side, side)
              .then(before)
              .then(
                  "MaxPool",
                  Sketch.list("kernel_shape", 5, 5),
                  Sketch.list("strides", 2, 1),
                  Sketch.list("pads", 2, 1, 2, 3));
      assertEquals(before.equals("Identity"), layers(sketch).contains("Sparse"));
      double[] pooled = Network.load(sketch.save(folder)).evaluate(image);
      int rows = (side + 1) / 2;
      assertEquals(2 * rows * side, pooled.length);
      for (int j = 0; j < pooled.length; j++) {
        double largest = before.equals("Relu") ? 0 : Double.NEGATIVE_INFINITY;
        for (int tap = 0; tap < 25; tap++) {
          int row = j / side % rows * 2 - 2 + tap / 5;
          int column = j % side - 1 + tap % 5;
          if (Math.min(row, column) >= 0 && Math.max(row, column) < side) {
            largest = Math.max(largest, image[(j / side / rows * side + row) * side + column]);
          }
        }
        assertEquals(largest, pooled[j], 1e-12);
      }
    }
  }

  @Test
  void anEmptySliceLeavesNoLayer() {
    Sketch rest = new Sketch(13, 3).then("Slice", Sketch.longs(3), Sketch.longs(9));
    assertEquals("Relu", layers(rest.then("Concat", "x", Sketch.with("axis", 0)).then("Relu")));
  }
}
