package org.hexagondiff.onnx;

import static org.hexagondiff.onnx.Sketch.BOOL;
import static org.hexagondiff.onnx.Sketch.INT64;
import static org.hexagondiff.onnx.Sketch.LAST;
import static org.hexagondiff.onnx.Sketch.floats;
import static org.hexagondiff.onnx.Sketch.ints;
import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.resultOf;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Network;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is not understood is refused by name. */
class RefusalTest {
  @TempDir Path folder;

  static void assertRefused(String cause, Path file) {
    String message =
        assertThrows(InvalidInputException.class, () -> Network.load(file)).getMessage();
    assertTrue(message.startsWith(file + ": ") && message.contains(cause), message);
    assertEquals(1, message.lines().count(), message);
  }

  private void refused(String cause, Sketch sketch) {
    assertRefused(cause, sketch.save(folder));
  }

  @Test
  void allUnsupportedOperatorsAreNamedAtOnce() {
    Sketch sketch = new Sketch(17, 2, 2).then("Det").then("Bernoulli").then("Det");
    sketch.node("Slice", "x", LAST, LAST);
    refused(
        "unsupported operators: Det (nodes 'n0', 'n2'); Bernoulli (node 'n1');"
            + " Slice at computed positions (node 'n3')",
        sketch);
  }

  @Test
  void soAreAttributeValues() {
    Sketch sketch =
        new Sketch(17, 1, 1, 2, 2, 2)
            .then("MaxPool", list("kernel_shape", 1, 1, 1))
            .then("Det")
            .then("LayerNormalization", 1, with("stash_type", 16))
            .then("Einsum", with("equation", "aii->a"));
    refused(
        "unsupported operators: MaxPool over 3 spatial axes (node 'n0'); Det (node 'n1');"
            + " LayerNormalization with stash_type = 16 (node 'n2'); Einsum with equation = aii->a (node 'n3')",
        sketch);
  }

  @Test
  void soAreThoseInABranchThatIsTaken() {
    Sketch sketch = new Sketch(17, 2, 2).then("Bernoulli").branch(ints(BOOL, 1), "Det", "Unique");
    refused("unsupported operators: Bernoulli (node 'n0'); Det (node 't0Det')", sketch);
    refused(
        "If on a computed condition",
        new Sketch(17, 1).then("Greater", 0).node("Neg", "x").branch(resultOf(0), "Sin", "Cos"));
  }

  @Test
  void aTestForNanMustPassItsTensorOn() {
    refused(
        "IsNaN other than in", new Sketch(16, 2).then("Log").then("IsNaN").then("Where", 0, "x"));
  }

  @Test
  void attributesThatAreNotHonoured() {
    refused(
        "Gelu node 'n0': approximate = fast",
        new Sketch(20, 2).then("Gelu", with("approximate", "fast")));
    refused("'min' is not supported", new Sketch(13, 2).then("Clip", with("min", 0.0)));
    refused("input 2 is not supported in opset 9", new Sketch(9, 2).then("Clip", 0));
    refused("wrong type", new Sketch(13, 2).then("LeakyRelu", with("alpha", 1)));
    refused("twice", new Sketch(13, 2).then("LeakyRelu", with("alpha", 0.1), with("alpha", 0.2)));
    refused("training", new Sketch(13, 2).then("Dropout", 0.5, ints(BOOL, 1)));
    refused(
        "training",
        new Sketch(9, 1, 1)
            .then("BatchNormalization", floats(1), floats(1), floats(1), floats(1))
            .also("mean"));
    refused("bfloat16", new Sketch(13, 2).then("Cast", with("to", 16)));
    refused("3 or 4", new Sketch(13, 1, 1, 2, 2, 2).then("Conv", weights(1, 1, 1, 1, 1)));
    refused(
        "extra output 'i'",
        new Sketch(13, 1, 1, 2)
            .then("MaxPool", list("kernel_shape", 2))
            .also("i")
            .node("Identity", "i"));
  }

  @Test
  void whatRuntimesReadDifferently() {
    Object same = with("auto_pad", "SAME_UPPER");
    Object kernel = list("kernel_shape", 2);
    Object stride = list("strides", 2);
    Object ceil = with("ceil_mode", 1);
    Object counted = with("count_include_pad", 1);
    refused(
        "skips the input's end",
        new Sketch(17, 1, 1, 5).then("Conv", weights(1, 1, 2), list("strides", 5), same));
    refused(
        "dilated pool",
        new Sketch(19, 1, 1, 5).then("MaxPool", kernel, list("dilations", 2), same));
    refused(
        "before opset 19",
        new Sketch(17, 1, 1, 5).then("AveragePool", kernel, stride, ceil, counted));
    Object zero = ints(Sketch.UINT8, 0);
    refused(
        "runtimes disagree",
        new Sketch(19, 1, 1, 5)
            .then("QuantizeLinear", 1)
            .then("ms:QLinearAveragePool", 1, zero, 1, zero, kernel, stride, ceil, counted));
    refused(
        "without a zero point",
        new Sketch(13, 1, 2)
            .then("QuantizeLinear", 1)
            .then("ms:QGemm", 1, zero, Sketch.codes(Sketch.UINT8, 2, 2), 1, zero, "", 1));
    refused(
        "softcap with a mask",
        new Sketch(23, 1, 1, 2, 2)
            .then("Attention", "x", "x", with("softcap", 2.0), with("is_causal", 1)));
    refused(
        "a scale of 0", new Sketch(23, 1, 1, 2, 2).then("Attention", "x", "x", with("scale", 0.0)));
    refused(
        "runtimes disagree",
        new Sketch(13, 2)
            .then(
                "Slice",
                Sketch.longs(-1),
                Sketch.longs(Long.MAX_VALUE),
                Sketch.longs(0),
                Sketch.longs(-1)));
    refused("too short", new Sketch(19, 2).then("Pad", Sketch.longs(3, 0), with("mode", "wrap")));
    refused("1 biases for 2", new Sketch(17, 1, 1, 5).then("Conv", weights(2, 1, 2), floats(1)));
  }

  @Test
  void badNumbers() {
    refused("'c0': a weight is NaN", new Sketch(13, 2).then("Add", Float.NaN));
    refused("infinite", new Sketch(13, 2).then("Mul", Float.POSITIVE_INFINITY));
    refused("divides by zero", new Sketch(13, 2).then("Div", 0));
    refused("scale", new Sketch(13, 2).then("QuantizeLinear", 0));
    refused(
        "how a runtime rounds",
        new Sketch(13, 9)
            .node("Div", 7, 3)
            .then("Mul", 3)
            .then("Cast", with("to", INT64))
            .node("Gather", "x", LAST));
  }

  @Test
  void badGraphs() {
    refused("[1, 3] and [4, 2] do not fit", new Sketch(13, 1, 3).then("MatMul", weights(4, 2)));
    refused("its own output", new Sketch(13, 2).then("Add", resultOf(1)).then("Relu"));
    refused("nothing defines 'a?b'", new Sketch(13, 2).then("Add", "a\nb"));
    refused("defined twice", new Sketch(13, 2).then("Dropout").also("t0"));
    refused("opset 7", new Sketch(7, 2).then("Relu"));
    refused("opset 27", new Sketch(27, 2).then("Relu"));
    refused("axis 1 of [1, ?] has no fixed size", new Sketch(13, 1, -1).then("Relu"));
  }
}
