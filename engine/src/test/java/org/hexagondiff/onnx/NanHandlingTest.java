package org.hexagondiff.onnx;

import static org.hexagondiff.onnx.Sketch.LAST;
import static org.hexagondiff.onnx.Sketch.resultOf;
import static org.hexagondiff.onnx.Sketch.with;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.function.UnaryOperator;
import org.hexagondiff.Arithmetic;
import org.hexagondiff.LoadOptions;
import org.hexagondiff.Network;
import org.hexagondiff.NetworkPair;
import org.hexagondiff.Options;
import org.hexagondiff.Property;
import org.hexagondiff.Region;
import org.hexagondiff.Verdict;
import org.junit.jupiter.api.Test;

/** Models with equal layers may still differ where a NaN arises. */
class NanHandlingTest {
  private static Verdict verdict(Sketch first, Sketch second, double least, double greatest) {
    Region region = Region.box(new double[] {least}, new double[] {greatest});
    return NetworkPair.prepare(load(first), load(second))
        .verify(
            region,
            Property.epsilon(0.01),
            Options.defaults().withArithmetic(Arithmetic.REAL).withMaxSubproblems(20))
        .verdict();
  }

  private static Network load(Sketch sketch) {
    return Network.load(Sketch.bytes(sketch.model()), LoadOptions.defaults());
  }

  private static Sketch guarded(Sketch sketch, Object fill) {
    Object tested = resultOf(sketch.graph.getNodeCount() - 1);
    return sketch.then("IsNaN").then("Where", fill, tested);
  }

  private static Sketch imputed(Sketch sketch, float fill) {
    return sketch.then(
        "ml:Imputer",
        with("imputed_value_floats", new float[] {fill}),
        with("replaced_value_float", Double.NaN));
  }

  private static void differOutsideTheDomain(
      UnaryOperator<Sketch> one, UnaryOperator<Sketch> other) {
    for (String kind : List.of("Sqrt", "Log", "Asin")) {
      Sketch first = one.apply(new Sketch(16, 1).then(kind));
      Sketch second = other.apply(new Sketch(16, 1).then(kind));
      assertEquals(Verdict.UNKNOWN, verdict(first, second, -3, -2), first + " " + second);
      assertEquals(Verdict.EQUIVALENT, verdict(first, second, 0.25, 0.5));
      assertEquals(Verdict.EQUIVALENT, verdict(first, first, -3, -2));
    }
  }

  @Test
  void guardsThatFillInOtherNumbers() {
    differOutsideTheDomain(s -> guarded(s, 0), s -> guarded(s, 100));
    differOutsideTheDomain(s -> guarded(s, 0), s -> guarded(s, "x"));
    differOutsideTheDomain(s -> guarded(s, 0), s -> s);
    differOutsideTheDomain(s -> imputed(s, 0), s -> imputed(s, 100));
  }

  @Test
  void operatorsThatMayHideANan() {
    differOutsideTheDomain(s -> s.then("Relu"), s -> s.then("Max", 0));
    differOutsideTheDomain(s -> s.then("Pow", 0), s -> s.then("Mul", 0).then("Add", 1));
  }

  @Test
  void aGuardAfterAnOverflow() {
    UnaryOperator<Sketch> stem =
        s ->
            s.then("Cast", with("to", Sketch.HALF))
                .then("Sub", LAST)
                .then("Cast", with("to", Sketch.FLOAT));
    Sketch first = guarded(stem.apply(new Sketch(16, 1)), 0);
    Sketch second = guarded(stem.apply(new Sketch(16, 1)), 100);
    assertEquals(Verdict.UNKNOWN, verdict(first, second, 1e5, 2e5));
    assertEquals(Verdict.EQUIVALENT, verdict(first, second, 1, 2));
  }
}
