package org.hexagondiff;

import static org.hexagondiff.onnx.Sketch.floats;
import static org.hexagondiff.onnx.Sketch.longs;
import static org.hexagondiff.onnx.Sketch.with;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.hexagondiff.onnx.Sketch;
import org.junit.jupiter.api.Test;

/** Top-1 on a batch and on a map, where each row has a class of its own. */
class TopOneRowsTest {
  private static final Options OPTIONS = Options.defaults().withThreads(1).withMaxSubproblems(500);
  private static final Property CHANNELS = Property.top1().withClassAxis(1);

  /** Two channels of three pixels. Channel 0 leads by 4, 1 and 4, and holds the largest of all. */
  private static final double[] MAP = {9, 2, 5, 5, 1, 1};

  private static Sketch map() {
    return new Sketch(13, 1, 2, 1, 3).then("Identity");
  }

  /** The map with channel 1 raised. */
  private static Sketch raised(float by) {
    return map()
        .then("Reshape", longs(6))
        .then("Add", floats(0, 0, 0, by, by, by))
        .then("Reshape", longs(1, 2, 1, 3));
  }

  private static Result verify(Sketch first, Sketch second, Property property) {
    return verify(first, second, property, around(0.1));
  }

  private static Result verify(Sketch first, Sketch second, Property property, Region region) {
    return NetworkPair.prepare(load(first), load(second)).verify(region, property, OPTIONS);
  }

  private static Region around(double radius) {
    return Region.box(
        Arrays.stream(MAP).map(x -> x - radius).toArray(),
        Arrays.stream(MAP).map(x -> x + radius).toArray());
  }

  private static Network load(Sketch sketch) {
    return Network.load(Sketch.bytes(sketch.model()), LoadOptions.defaults());
  }

  private static InvalidInputException refusal(Sketch first, Sketch second, Property property) {
    return assertThrows(InvalidInputException.class, () -> verify(first, second, property));
  }

  private static void assertMiddlePixel(Result result) {
    Witness witness = result.counterexample().orElseThrow();
    assertEquals(List.of(0, 0, 1), witness.row());
    assertEquals(List.of(1, 4), witness.rowOutputs());
    assertEquals(Optional.of("0"), witness.firstLabel());
    assertEquals(Optional.of("1"), witness.secondLabel());
  }

  @Test
  void eachPixelHasItsOwnClass() {
    assertEquals(Verdict.EQUIVALENT, verify(map(), raised(0.7f), CHANNELS).verdict());
    assertMiddlePixel(verify(map(), raised(0.9f), CHANNELS));
    assertMiddlePixel(verify(map(), raised(0.9f), Property.top1().withClassAxis(-3)));
    Property columns = Property.top1().withClassAxis(-1);
    assertEquals(Verdict.EQUIVALENT, verify(map(), raised(0.9f), columns).verdict());
  }

  @Test
  void aLastSoftmaxOrArgMaxTellsTheAxis() {
    for (String last : List.of("Softmax", "LogSoftmax", "ArgMax")) {
      Sketch first = map().then(last, with("axis", 1));
      Result same = verify(first, raised(0.7f).then(last, with("axis", 1)), Property.top1());
      assertEquals(Verdict.EQUIVALENT, same.verdict(), last);
      assertMiddlePixel(verify(first, raised(0.9f).then(last, with("axis", 1)), Property.top1()));
      String message =
          refusal(first, map().then(last, with("axis", 3)), Property.top1()).toString();
      assertTrue(message.contains("the second along axis 3"), message);
    }
  }

  @Test
  void aSoftmaxAlongAnotherAxisChangesTheClasses() {
    Sketch across = map().then("Softmax", with("axis", 3));
    assertEquals(Verdict.DIFFERENT, verify(map(), across, CHANNELS).verdict());
  }

  @Test
  void whatIsCommonToARowKeepsItsClassAcrossABoundary() {
    Sketch centred =
        map().then("ReduceMax", with("axes", new long[] {1})).node("Sub", "x", Sketch.LAST);
    assertEquals(Verdict.EQUIVALENT, verify(map(), centred, CHANNELS, around(3)).verdict());
    Sketch across =
        map().then("ReduceMax", with("axes", new long[] {3})).node("Sub", "x", Sketch.LAST);
    assertEquals(Verdict.DIFFERENT, verify(map(), across, CHANNELS).verdict());
  }

  @Test
  void theConfidenceIsEachPixelsOwn() {
    // The middle pixel has at most 0.77 of its softmax, and the others over 0.97.
    Sketch first = map().then("Softmax", with("axis", 1));
    Sketch second = raised(2).then("Softmax", with("axis", 1));
    assertMiddlePixel(verify(first, second, Property.top1(0.75)));
    Result sure = verify(first, second, Property.top1(0.8));
    assertEquals(List.of(Verdict.EQUIVALENT, false), List.of(sure.verdict(), sure.vacuous()));
    assertTrue(verify(first, second, Property.top1(0.999)).vacuous());
  }

  @Test
  void theSweepSeesEveryPixel() {
    double[] upper = MAP.clone();
    upper[4] = 1.3;
    Region line = Region.box(MAP, upper);
    Sketch codes = map().then("QuantizeLinear", 0.25).then("DequantizeLinear", 0.25);
    assertEquals(Verdict.EQUIVALENT, verify(codes, raised(0.6f), CHANNELS, line).verdict());
    assertMiddlePixel(verify(codes, raised(0.8f), CHANNELS, line));
  }

  @Test
  void theAxisIsNeverGuessed() {
    Optional<Setting> axis = Optional.of(Setting.CLASS_AXIS);
    assertEquals(axis, refusal(map(), map(), Property.top1()).remedy());
    assertEquals(axis, refusal(map().then("Softmax"), map(), Property.top1()).remedy());
    Sketch oneScoreEach = new Sketch(13, 3, 2).then("MatMul", Sketch.weights(2, 1));
    assertEquals(axis, refusal(oneScoreEach, oneScoreEach, Property.top1()).remedy());
    assertEquals(
        Optional.of(Setting.EPSILON), refusal(oneScoreEach, oneScoreEach, CHANNELS).remedy());
    assertTrue(
        refusal(map(), map(), Property.top1().withClassAxis(4)).toString().contains("no axis 4"));
    Sketch label = map().then("ArgMax", with("axis", 3));
    assertTrue(refusal(label, label, CHANNELS).toString().contains("not along axis 1"));
  }
}
