package org.hexagondiff;

import static org.hexagondiff.onnx.Sketch.FLOAT;
import static org.hexagondiff.onnx.Sketch.HALF;
import static org.hexagondiff.onnx.Sketch.INT64;
import static org.hexagondiff.onnx.Sketch.LAST;
import static org.hexagondiff.onnx.Sketch.floats;
import static org.hexagondiff.onnx.Sketch.longs;
import static org.hexagondiff.onnx.Sketch.resultOf;
import static org.hexagondiff.onnx.Sketch.with;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.function.UnaryOperator;
import org.hexagondiff.onnx.Sketch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** What a property means for models with probabilities, labels and several ports. */
class PropertyMeaningTest {
  private static final Options OPTIONS = Options.defaults().withMaxSubproblems(500);

  /** Class 0 leads by 4 to 5, so that its probability is above 0.98. */
  private static final Region SURE = Region.box(new double[] {4, 0}, new double[] {5, 0});

  private static final List<UnaryOperator<Sketch>> PROBABILITIES =
      List.of(
          x -> x.then("Softmax"),
          x -> x.then("Softmax").then("Identity").then("Reshape", longs(2)),
          x -> x.then("Softmax").then("Cast", with("to", HALF)).then("Cast", with("to", FLOAT)),
          x ->
              x.then("Softmax")
                  .then("QuantizeLinear", 1.0 / 256)
                  .then("DequantizeLinear", 1.0 / 256),
          x -> x.then("LogSoftmax").then("Exp"),
          x -> x.then("Exp").then("ReduceSum").node("Div", resultOf(0), LAST),
          x -> x.then("Softmax").then("Clip", 1e-7, 0.9999),
          x -> x.then("Softmax").then("Add", LAST).then("Div", 2),
          x -> x.then("Sigmoid"));

  private static Sketch scores() {
    return new Sketch(13, 1, 2);
  }

  private static Network load(Sketch sketch, LoadOptions options) {
    return Network.load(Sketch.bytes(sketch.model()), options);
  }

  private static NetworkPair pair(Sketch first, Sketch second) {
    return NetworkPair.prepare(
        load(first, LoadOptions.defaults()), load(second, LoadOptions.defaults()));
  }

  private static void assertRefused(String words, Executable call) {
    String message = String.valueOf(assertThrows(InvalidInputException.class, call).getMessage());
    assertTrue(message.contains(words), message);
  }

  @Test
  void probabilitiesAreNotTakenForLogits() {
    for (UnaryOperator<Sketch> head : PROBABILITIES) {
      Sketch first = head.apply(scores());
      NetworkPair pair = pair(first, scores().then("Neg"));
      assertEquals(
          Verdict.DIFFERENT,
          pair.verify(SURE, Property.top1(0.9), OPTIONS).verdict(),
          first.toString());
      Result beyond = pair.verify(SURE, Property.top1(0.999), OPTIONS);
      assertEquals(Verdict.EQUIVALENT, beyond.verdict(), first.toString());
      assertTrue(beyond.vacuous(), first.toString());
      assertFalse(pair(first, first).verify(SURE, Property.top1(0.9), OPTIONS).vacuous());
    }
  }

  @Test
  void scoresOfNoKnownKindMustBeNamed() {
    NetworkPair pair = pair(scores().then("Mul", 0.2).then("Clip", 0, 1), scores().then("Neg"));
    assertRefused("say which", () -> pair.verify(SURE, Property.top1(0.9), OPTIONS));
    assertEquals(
        Verdict.DIFFERENT,
        pair.verify(SURE, Property.top1(0.9, Scores.PROBABILITIES), OPTIONS).verdict());
    Result logits = pair.verify(SURE, Property.top1(0.9, Scores.LOGITS), OPTIONS);
    assertTrue(logits.vacuous(), logits.verdict().toString());
  }

  @Test
  void anIncreasingLastMapKeepsTheClassAcrossABoundary() {
    Region across = Region.box(new double[] {-1, -1}, new double[] {1, 1});
    List<Sketch> seconds =
        List.of(
            scores().then("Div", 2.5).then("Softmax"),
            scores().then("Mul", 3).then("Add", 1).then("Tanh"),
            scores().then("Atan").then("Erf").then("Pow", 3).then("PRelu", 0.2),
            scores().then("Softmax").then("Pow", 0.5).then("LpNormalization"),
            scores()
                .then(
                    "ml:Scaler",
                    with("offset", new float[] {1}),
                    with("scale", new float[] {2, 2})),
            scores().then("Softmax").then("Log"));
    for (Sketch second : seconds) {
      Result result =
          pair(scores().then("Identity"), second).verify(across, Property.top1(), OPTIONS);
      assertEquals(Verdict.EQUIVALENT, result.verdict(), second.toString());
    }
    for (Sketch second :
        List.of(
            scores().then("Pow", 2),
            scores().then("PRelu", -1),
            scores()
                .then(
                    "ml:Scaler",
                    with("offset", new float[] {0, 1}),
                    with("scale", new float[] {2, 2})))) {
      Result result =
          pair(scores().then("Identity"), second).verify(across, Property.top1(), OPTIONS);
      assertEquals(Verdict.DIFFERENT, result.verdict(), second.toString());
    }
    NetworkPair falling = pair(scores().then("Identity"), scores().then("Mul", -3).then("Softmax"));
    assertEquals(Verdict.DIFFERENT, falling.verify(across, Property.top1(), OPTIONS).verdict());
  }

  /** The scores are t0, and the last node is the label. */
  private static Sketch labelled(Sketch sketch) {
    sketch.graph.addOutput(Sketch.port("t0", FLOAT, 1, 2));
    sketch.graph.addOutput(Sketch.port("t" + (sketch.graph.getNodeCount() - 1), INT64, 1, 1));
    return sketch;
  }

  private static Sketch classifier(double sign, long... table) {
    return labelled(
        scores()
            .then("Mul", sign)
            .then("ArgMax", with("axis", 1))
            .node("Gather", longs(table), LAST));
  }

  @Test
  void topOneIsAboutTheLabel() {
    NetworkPair renamed = pair(classifier(1, 3, 7), classifier(1, 7, 3));
    assertEquals(Verdict.DIFFERENT, renamed.verify(SURE, Property.top1(), OPTIONS).verdict());
    Result close = renamed.verify(SURE, Property.epsilon(0), OPTIONS);
    assertEquals(Verdict.EQUIVALENT, close.verdict());
    assertEquals(List.of("t2"), close.leftOut());
    Result same =
        pair(classifier(1, 3, 7), classifier(-1, 7, 3)).verify(SURE, Property.top1(), OPTIONS);
    assertEquals(Verdict.EQUIVALENT, same.verdict());
    assertEquals(List.of("t0"), same.leftOut());
  }

  @Test
  void aLabelThatIsNotUnderstoodIsRefused() {
    Sketch least = labelled(scores().then("Identity").then("ArgMin", with("axis", 1)));
    Sketch last =
        labelled(
            scores()
                .then("Identity")
                .then("ArgMax", with("axis", 1), with("select_last_index", 1)));
    for (Sketch second : List.of(least, last)) {
      NetworkPair pair = pair(classifier(1, 0, 1), second);
      assertRefused("is not understood", () -> pair.verify(SURE, Property.top1(), OPTIONS));
    }
  }

  /** Returns the scores, and a float made of their class by the given nodes. */
  private static Sketch valued(UnaryOperator<Sketch> value) {
    Sketch sketch = value.apply(scores().then("Identity").then("ArgMax", with("axis", 1)));
    sketch
        .graph
        .addOutput(Sketch.port("t0", FLOAT, 1, 2))
        .addOutput(Sketch.port("t2", FLOAT, 1, 1));
    return sketch;
  }

  @Test
  void epsilonLeavesOutNoFloatOutput() {
    Sketch first = valued(x -> x.node("Gather", floats(10, 20), LAST));
    NetworkPair pair = pair(first, valued(x -> x.node("Gather", floats(10, 90), LAST)));
    Region across = Region.box(new double[] {-1, -1}, new double[] {1, 1});
    assertEquals(Verdict.EQUIVALENT, pair.verify(SURE, Property.epsilon(1e-3), OPTIONS).verdict());
    assertEquals(70, pair.verify(across, Property.epsilon(1), OPTIONS).found().orElseThrow(), 1e-9);
    assertEquals(Verdict.EQUIVALENT, pair.verify(SURE, Property.top1(), OPTIONS).verdict());
    assertEquals(Verdict.DIFFERENT, pair.verify(across, Property.top1(), OPTIONS).verdict());
    Sketch cast = valued(x -> x.then("Cast", with("to", FLOAT)));
    assertRefused(
        "float output 't2'", () -> pair(cast, cast).verify(SURE, Property.epsilon(1), OPTIONS));
  }

  /** Returns x and then its negative, under these names. */
  private static Sketch named(String plain, String negated) {
    Sketch sketch = scores().then("Identity").node("Neg", "x");
    sketch.graph.setNode(0, sketch.graph.getNode(0).toBuilder().setOutput(0, plain));
    sketch.graph.setNode(1, sketch.graph.getNode(1).toBuilder().setOutput(0, negated));
    sketch
        .graph
        .addOutput(Sketch.port(plain, FLOAT, 1, 2))
        .addOutput(Sketch.port(negated, FLOAT, 1, 2));
    return sketch;
  }

  @Test
  void outputsAreNotMatchedByAGuess() {
    Property close = Property.epsilon(1e-9);
    assertEquals(
        Verdict.EQUIVALENT,
        pair(named("a", "b"), named("a", "c")).verify(SURE, close, OPTIONS).verdict());
    assertEquals(
        Verdict.DIFFERENT,
        pair(named("a", "b"), named("b", "a")).verify(SURE, close, OPTIONS).verdict());
    for (Sketch turned : List.of(named("b:0", "a:0"), named("c", "a"))) {
      assertEquals(
          Verdict.DIFFERENT, pair(named("a", "b"), turned).verify(SURE, close, OPTIONS).verdict());
    }
    Sketch joined = scores().then("Neg").node("Concat", "x", LAST, with("axis", 1));
    for (Sketch second : List.of(named("c", "d"), joined)) {
      assertRefused(
          "neither names nor sizes",
          () -> pair(named("a", "b"), second).verify(SURE, close, OPTIONS));
    }
  }

  @Test
  void outputsOfClashingLayoutsAreRefused() {
    Sketch first = new Sketch(13, 1, 2, 3).then("Identity");
    Region box = Region.box(new double[6], new double[6]);
    NetworkPair flat = pair(first, new Sketch(13, 1, 2, 3).then("Flatten"));
    assertEquals(Verdict.EQUIVALENT, flat.verify(box, Property.epsilon(0), OPTIONS).verdict());
    NetworkPair turned = pair(first, new Sketch(13, 1, 2, 3).then("Reshape", longs(1, 3, 2)));
    assertRefused("one layout", () -> turned.verify(box, Property.epsilon(0), OPTIONS));
    assertRefused("one layout", () -> turned.bound(box, Norm.L2, 0.1, OPTIONS));
    assertRefused(
        "of [1, 3, 2]", () -> turned.verify(box, Property.top1().withClassAxis(1), OPTIONS));
  }

  /** With the quantiser and one free input, the sweep answers; without it, the search. */
  @Test
  void rtolScalesWithTheFirstOutput() {
    Region line = Region.box(new double[] {10, 1}, new double[] {100, 1});
    List<UnaryOperator<Sketch>> stems =
        List.of(
            x -> x.then("Relu"), x -> x.then("QuantizeLinear", 0.5).then("DequantizeLinear", 0.5));
    for (UnaryOperator<Sketch> stem : stems) {
      NetworkPair pair = pair(stem.apply(scores()), stem.apply(scores()).then("Mul", 1.25));
      assertEquals(
          Verdict.EQUIVALENT,
          pair.verify(line, Property.allClose(1e-6, 0.25), OPTIONS.withArithmetic(Arithmetic.REAL))
              .verdict());
      // A fifth of the second's output would be enough.
      assertEquals(
          Verdict.DIFFERENT, pair.verify(line, Property.allClose(0.9, 0.24), OPTIONS).verdict());
      assertEquals(1, pair.bound(line, Norm.LINF, 1e-3, 0.24, OPTIONS).bound().orElseThrow(), 2e-3);
    }
  }

  /** Returns x times a mask, and x negated. */
  private static Sketch masked() {
    Sketch sketch =
        new Sketch(13, 1, -1)
            .node("Cast", "mask", with("to", FLOAT))
            .then("Mul", "x")
            .node("Neg", "x");
    sketch.graph.addInput(Sketch.port("mask", INT64, 1, -1));
    sketch
        .graph
        .addOutput(Sketch.port("t1", FLOAT, 1, -1))
        .addOutput(Sketch.port("t2", FLOAT, 1, -1));
    return sketch;
  }

  @Test
  void portsAreFixedShapedAndChosen() {
    LoadOptions shaped = LoadOptions.defaults().withShape("x", List.of(1, 2));
    LoadOptions fixed = shaped.withFixed("mask", new double[] {0, 1});
    double[] input = {3, 4};
    assertArrayEquals(new double[] {0, 4, -3, -4}, load(masked(), fixed).evaluate(input), 0);
    assertArrayEquals(
        new double[] {-3, -4}, load(masked(), fixed.withOutput("t2")).evaluate(input), 0);
    assertRefused("no fixed size", () -> load(masked(), LoadOptions.defaults()));
    assertArrayEquals(
        new double[] {0, 4, -3, -4},
        load(masked(), shaped.withShape("mask", List.of(1, 2))).evaluate(new double[] {3, 4, 0, 1}),
        0);
    assertRefused(
        "which 0.5 is not", () -> load(masked(), shaped.withFixed("mask", new double[] {0.5, 1})));
    assertRefused("no input is named", () -> load(masked(), fixed.withFixed("y", input)));
  }

  @Test
  void portsOfTheSameNamesCorrespondInAnyOrder() {
    Sketch first = scores().node("Sub", "x", "y").node("Mul", "x", floats(2));
    first.graph.addInput(Sketch.port("y", FLOAT, 1, 2));
    first.graph.addOutput(Sketch.port("t0", FLOAT, 1, 2)).addOutput(Sketch.port("t1", FLOAT, 1, 2));
    Sketch second = scores().node("Sub", "x", "y").node("Mul", "x", floats(2));
    second.graph.addInput(0, Sketch.port("y", FLOAT, 1, 2));
    second
        .graph
        .addOutput(Sketch.port("t1", FLOAT, 1, 2))
        .addOutput(Sketch.port("t0", FLOAT, 1, 2));
    Region box = Region.box(new double[] {0, 1, 2, 3}, new double[] {1, 2, 3, 4});
    assertEquals(
        Verdict.EQUIVALENT,
        pair(first, second).verify(box, Property.epsilon(1e-9), OPTIONS).verdict());
  }

  @Test
  void aMixtureOfProbabilitiesIsNotTakenForLogits() {
    Sketch stacked =
        scores()
            .then("Softmax")
            .then("Concat", LAST, with("axis", 1))
            .then("MatMul", Sketch.weights(4, 2));
    assertRefused(
        "say which",
        () -> pair(stacked, scores().then("Neg")).verify(SURE, Property.top1(0.9), OPTIONS));
  }

  @Test
  void differentInputsAreNotSetAgainstEachOther() {
    Sketch first = scores().node("Relu", "x");
    Sketch second = scores().node("Relu", "y");
    first.graph.addInput(Sketch.port("y", FLOAT, 1, 2));
    second.graph.addInput(Sketch.port("y", FLOAT, 1, 2));
    assertRefused(
        "'x' varies in one network, but the second does not read it", () -> pair(first, second));
  }

  @Test
  void anInputMayBeReadInBranchesAlone() {
    Sketch sketch = scores().branch("rate", "Neg", "Relu");
    sketch.graph.addInput(Sketch.port("rate", Sketch.BOOL, 1));
    Network network = load(sketch, LoadOptions.defaults().withFixed("rate", new double[] {1}));
    assertArrayEquals(new double[] {-3, -4}, network.evaluate(new double[] {3, 4}), 0);
  }
}
