package org.hexagondiff;

import static org.hexagondiff.onnx.Sketch.FLOAT;
import static org.hexagondiff.onnx.Sketch.UINT8;
import static org.hexagondiff.onnx.Sketch.with;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.hexagondiff.onnx.Sketch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Models that read bytes are compared on the bytes in a region. */
class WholeInputsTest {
  private static Sketch bytes() {
    Sketch sketch = new Sketch(13, 1);
    sketch.graph.setInput(0, Sketch.port("x", UINT8, 1));
    return sketch;
  }

  private static Sketch scaled(double factor) {
    return bytes().then("Cast", with("to", FLOAT)).then("Mul", factor);
  }

  private static Network load(Sketch sketch) {
    return Network.load(Sketch.bytes(sketch.model()), LoadOptions.defaults());
  }

  private static Result verify(
      Sketch first, Sketch second, double low, double high, double epsilon) {
    return NetworkPair.prepare(load(first), load(second))
        .verify(
            Region.box(new double[] {low}, new double[] {high}),
            Property.epsilon(epsilon),
            Options.defaults().withMaxSubproblems(200));
  }

  private static void assertRefused(String words, Executable call) {
    String message = String.valueOf(assertThrows(InvalidInputException.class, call).getMessage());
    assertTrue(message.contains(words), message);
  }

  @Test
  void onlyTheBytesInsideTheRegionCount() {
    assertEquals(Verdict.EQUIVALENT, verify(scaled(1), scaled(2), 0.2, 10.9, 10.1).verdict());
    assertEquals(Verdict.EQUIVALENT, verify(scaled(1), scaled(2), -9, 900, 255.1).verdict());
    Result refuted = verify(scaled(1), scaled(2), 0.2, 10.9, 9.5);
    assertArrayEquals(new double[] {10}, refuted.counterexample().orElseThrow().input(), 0);
    assertRefused("no such number", () -> verify(scaled(1), scaled(2), 0.2, 0.9, 1));
  }

  @Test
  void aCounterexampleIsWhole() {
    Sketch peak = scaled(1).then("Sub", 77.25).then("Abs").then("Neg").then("Add", 1).then("Relu");
    Result result = verify(peak, scaled(0), 0, 255, 0.5);
    assertArrayEquals(new double[] {77}, result.counterexample().orElseThrow().input(), 0);
    assertEquals(Verdict.EQUIVALENT, verify(peak, scaled(0), 0, 255, 1.01).verdict());
  }

  @Test
  void codesAreDequantised() {
    Sketch codes = bytes().then("DequantizeLinear", 0.5, Sketch.ints(UINT8, 128));
    assertArrayEquals(new double[] {-62.5}, load(codes).evaluate(new double[] {3}), 0);
  }

  @Test
  void bytesAreNotSetAgainstFloats() {
    assertRefused("one type", () -> verify(scaled(1), new Sketch(13, 1).then("Relu"), 0, 1, 1));
  }

  @Test
  void bytesMayBeCentredAsIntegers() {
    Sketch centred =
        bytes().then("Cast", with("to", Sketch.INT32)).then("Sub", Sketch.ints(Sketch.INT32, 128));
    assertArrayEquals(
        new double[] {-125},
        load(centred.then("Cast", with("to", FLOAT))).evaluate(new double[] {3}),
        0);
  }
}
