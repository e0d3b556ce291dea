package org.hexagondiff.onnx;

import static org.hexagondiff.onnx.Sketch.LAST;
import static org.hexagondiff.onnx.Sketch.floats;
import static org.hexagondiff.onnx.Sketch.index;
import static org.hexagondiff.onnx.Sketch.longs;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Random;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.LoadOptions;
import org.hexagondiff.Network;
import org.hexagondiff.NetworkPair;
import org.hexagondiff.Norm;
import org.hexagondiff.Options;
import org.hexagondiff.Property;
import org.hexagondiff.Region;
import org.hexagondiff.Result;
import org.hexagondiff.Testdata;
import org.hexagondiff.Verdict;
import org.hexagondiff.onnx.catalogue.TinyTransformer;
import org.hexagondiff.onnx.catalogue.TinyTransformer.Method;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Bounds on pruned networks. {@link OperatorsTest} holds their values against onnxruntime. */
class TokensTest {
  private static final Options BRIEF = Options.defaults().withThreads(1).withMaxSubproblems(6);

  private static Network load(Sketch sketch) {
    return Network.load(Sketch.bytes(sketch.model()), LoadOptions.defaults());
  }

  private static Network transformer(Method method) {
    return load(TinyTransformer.write(new Sketch(17, TinyTransformer.shape()), method));
  }

  private static double[] centre() {
    return new Random(3).doubles(14, -1.5, 1.5).map(value -> (float) value).toArray();
  }

  private static double[] shifted(double[] centre, double by) {
    return Arrays.stream(centre).map(value -> value + by).toArray();
  }

  @ParameterizedTest
  @EnumSource(names = {"TOP_K", "TOP_K_TWICE", "EVIT", "EVIT_TWICE", "POMT", "POMT_TWICE", "TOME"})
  void keptTokensStayPaired(Method method) {
    NetworkPair pair = NetworkPair.prepare(transformer(Method.NONE), transformer(method));
    String layers = String.join("\n", pair.matching().layers());
    assertTrue(layers.lines().noneMatch(layer -> layer.contains("unpaired in the first")), layers);
    Region box = Region.box(shifted(centre(), -1e-4), shifted(centre(), 1e-4));
    Result result = pair.bound(box, Norm.LINF, 0.05, BRIEF);
    assertEquals(Verdict.EQUIVALENT, result.verdict());
  }

  @Test
  void anExportedModelIsProvedInOnePass() {
    Options onePass = BRIEF.withMaxSubproblems(1).withOptimisation(false).withAttack(false);
    Result result =
        Testdata.pair("vit_pomt")
            .verify(Testdata.region("vit_pomt", "box"), Property.epsilon(0.01), onePass);
    assertEquals(Verdict.EQUIVALENT, result.verdict());
  }

  /** Four tokens are equal at the centre, so that ties decide there, and the kept set changes. */
  @ParameterizedTest
  @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
  void boundsHoldWhereTheKeptSetChanges(Method method) {
    Network first = transformer(Method.NONE);
    Network second = transformer(method);
    double[] centre = centre();
    for (int i = 4; i < 10; i++) {
      centre[i] = centre[i - 2];
    }
    double radius = 0x1p-7;
    Region box = Region.box(shifted(centre, -radius), shifted(centre, radius));
    Result result =
        NetworkPair.prepare(first, second).bound(box, Norm.LINF, 0, BRIEF.withAttack(false));
    Random random = new Random(5);
    for (int trial = 0; trial < 200; trial++) {
      double[] input =
          Arrays.stream(centre).map(value -> value + radius * random.nextInt(-1, 2)).toArray();
      double[] x = first.evaluate(trial == 0 ? centre : input);
      double[] y = second.evaluate(trial == 0 ? centre : input);
      for (int j = 0; j < x.length; j++) {
        assertTrue(Math.abs(y[j] - x[j]) <= result.outputs().get(j).bound().orElseThrow());
      }
    }
  }

  /** The box holds the input at which one token takes another's place. */
  @ParameterizedTest
  @EnumSource(names = {"TOP_K", "EVIT", "POMT", "TOME"})
  void aFewSplitsSettleAChangeOfTheKeptSet(Method method) {
    Network first = transformer(Method.NONE);
    Network second = transformer(method);
    double[] edge = jump(second);
    Region box = Region.box(shifted(edge, -1e-5), shifted(edge, 1e-5));
    double largest = 0;
    for (double by : new double[] {-1e-6, 1e-6}) {
      double[] input = shifted(edge, by);
      for (int j = 0; j < first.outputSize(); j++) {
        double apart = Math.abs(first.evaluate(input)[j] - second.evaluate(input)[j]);
        largest = Math.max(largest, apart);
      }
    }
    NetworkPair pair = NetworkPair.prepare(first, second);
    Options blind = BRIEF.withAttack(false);
    assertEquals(
        Verdict.EQUIVALENT, pair.verify(box, Property.epsilon(1.1 * largest), blind).verdict());
    assertNotEquals(
        Verdict.EQUIVALENT, pair.verify(box, Property.epsilon(0.999 * largest), blind).verdict());
  }

  /** Shifts the centre to where the output changes most abruptly. */
  private static double[] jump(Network network) {
    double from = -1;
    double to = 1;
    while (to - from > 1e-9) {
      double step = (to - from) / 256;
      double start = from;
      double steepest = 0;
      double before = network.evaluate(shifted(centre(), start))[0];
      for (int k = 1; k <= 256; k++) {
        double after = network.evaluate(shifted(centre(), start + k * step))[0];
        if (Math.abs(after - before) > steepest) {
          steepest = Math.abs(after - before);
          from = start + (k - 1) * step;
          to = start + k * step;
        }
        before = after;
      }
    }
    return shifted(centre(), from);
  }

  /** The two differ only where the second and third scores tie, on the edge of the box. */
  @Test
  void aTieGoesToTheLowerIndex() {
    NetworkPair pair =
        NetworkPair.prepare(
            load(keptSum()),
            load(new Sketch(13, 3).then("Mul", 0).then("ReduceSum").then("Add", 5)));
    Options options = BRIEF.withMaxSubproblems(200);
    Property close = Property.epsilon(0.5);
    Region touching = Region.box(new double[] {9, 0, 1}, new double[] {9, 1, 2});
    assertEquals(Verdict.DIFFERENT, pair.verify(touching, close, options).verdict());
    assertTrue(
        pair.verify(touching, close, options.withAttack(false)).verdict() != Verdict.EQUIVALENT);
    Region apart = Region.box(new double[] {0, 0, 1}, new double[] {9, 0.999, 2});
    assertEquals(Verdict.DIFFERENT, pair.verify(apart, close, options).verdict());
    Region fixed = Region.box(new double[] {1, 0, 1}, new double[] {9, 0.999, 2});
    assertEquals(Verdict.EQUIVALENT, pair.verify(fixed, close, options).verdict());
  }

  private static Sketch keptSum() {
    return new Sketch(13, 3)
        .then("TopK", longs(2))
        .also("i")
        .node("Gather", floats(1, 2, 4), "i")
        .then("ReduceSum");
  }

  @Test
  void aComputedMaskOfMinusInfinityProvesNothingWhereItCoversARow() {
    Sketch masked =
        new Sketch(16, 3)
            .then("Less", 0)
            .then("Where", Float.NEGATIVE_INFINITY, "x")
            .then("Softmax");
    NetworkPair pair = NetworkPair.prepare(load(new Sketch(16, 3).then("Softmax")), load(masked));
    Region some = Region.box(new double[] {5, -0.1, -2}, new double[] {5.1, 0.1, -1});
    assertEquals(Verdict.EQUIVALENT, pair.verify(some, Property.epsilon(0.02), BRIEF).verdict());
    assertEquals(Verdict.DIFFERENT, pair.verify(some, Property.epsilon(0.007), BRIEF).verdict());
    Region all = Region.box(new double[] {-1, -1, -2}, new double[] {1, -1, -1});
    assertNotEquals(Verdict.EQUIVALENT, pair.verify(all, Property.epsilon(2), BRIEF).verdict());
  }

  @Test
  void whatARuntimeLeavesOpenIsRefused() {
    assertRefused(
        "sorted = 0", new Sketch(13, 4).then("TopK", longs(2), with("sorted", 0)).also("i"));
    assertRefused(
        "may lie outside -3 to 2",
        new Sketch(13, 3)
            .then("ArgMax")
            .then("Add", index(1))
            .node("Gather", weights(3), LAST)
            .then("Neg"));
    assertRefused(
        "may overflow",
        new Sketch(13, 3)
            .then("ArgMax")
            .then("Cast", with("to", Sketch.INT8))
            .then("Mul", Sketch.ints(Sketch.INT8, 100))
            .then("Cast", with("to", Sketch.FLOAT)));
  }

  private static void assertRefused(String words, Sketch sketch) {
    String message =
        String.valueOf(assertThrows(InvalidInputException.class, () -> load(sketch)).getMessage());
    assertTrue(message.contains(words), message);
  }
}
