package org.hexagondiff.onnx;

import static org.hexagondiff.onnx.Sketch.BOOL;
import static org.hexagondiff.onnx.Sketch.FLOAT;
import static org.hexagondiff.onnx.Sketch.INT64;
import static org.hexagondiff.onnx.Sketch.LAST;
import static org.hexagondiff.onnx.Sketch.body;
import static org.hexagondiff.onnx.Sketch.function;
import static org.hexagondiff.onnx.Sketch.index;
import static org.hexagondiff.onnx.Sketch.ints;
import static org.hexagondiff.onnx.Sketch.line;
import static org.hexagondiff.onnx.Sketch.port;
import static org.hexagondiff.onnx.Sketch.with;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.List;
import org.hexagondiff.Network;
import org.hexagondiff.graph.MemoryBudget;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Functions and loops that cannot be written out. The catalogue holds those that can. */
class ExpansionTest {
  private static final Wire.Tensor TRUE = ints(BOOL, 1);

  @TempDir Path folder;

  private void refused(String cause, Sketch sketch) {
    RefusalTest.assertRefused(cause, sketch.save(folder));
  }

  /** Each function calls the one before so many times. */
  private static Sketch tower(int height, int calls) {
    Sketch sketch = new Sketch(18, 2).defining(function("F0", line("y = Neg x")));
    for (int level = 1; level <= height; level++) {
      String callee = " = local:F" + (level - 1);
      sketch.defining(
          calls == 1
              ? function("F" + level, line("y" + callee + " x"))
              : function("F" + level, line("t" + callee + " x"), line("y" + callee + " t")));
    }
    return sketch.then("local:F" + height);
  }

  @Test
  void functionsHaveLimits() {
    refused("more than 64 deep", tower(70, 1));
    refused("more than 50000 nodes", tower(60, 2));
    refused(
        "calls itself",
        new Sketch(18, 2)
            .defining(function("A", line("y = local:B x")))
            .defining(function("B", line("y = local:A x")))
            .then("local:A"));
  }

  @Test
  void aFunctionMustMeanOneThing() {
    Wire.Function.Builder old =
        function("F", line("y = Softmax x")).addOpset(Wire.Opset.newBuilder().setVersion(11));
    refused("Softmax of opset 11", new Sketch(18, 2, 2, 2).defining(old).then("local:F"));
    refused("defined twice", tower(0, 1).defining(function("F0", line("y = Abs x"))));
    refused(
        "a call of an overload that differs",
        tower(0, 1).defining(function("F0", line("y = Abs x")).setOverload("other")));
    refused("more inputs", tower(0, 1).then("local:F0", "x"));
    refused("local.F0 (node 'n1')", tower(0, 1).then("local:F0:other"));
    refused(
        "outside any function",
        new Sketch(18, 2).then("Elu", with("alpha", new Sketch.Reference("a", 1))));
  }

  private static Sketch.Setting round(Wire.Node... condition) {
    List<Wire.Port> ports = List.of(port("i", INT64), port("go", BOOL), port("h", FLOAT));
    Wire.Graph body = body(ports, List.of("on", "next"), line("next = Sin h"));
    return with("body", body.toBuilder().addAllNode(List.of(condition)).build());
  }

  @Test
  void aLoopMustHaveAConstantLength() {
    Sketch.Setting counting = round(line("on = Identity go"));
    refused(
        "Loop of a computed length",
        new Sketch(17).then("Greater", 0).node("Loop", index(3), LAST, "x", counting));
    refused(
        "Loop node 'n0': the condition must be a single constant",
        new Sketch(17).node("Loop", index(3), TRUE, "x", round(line("on = Less h x"))));
    refused(
        "runtimes disagree",
        new Sketch(17).node("Loop", index(3), "", "x", round(line("on = Not go"))));
    refused(
        "more than 50000 nodes", new Sketch(17).node("Loop", index(1L << 40), TRUE, "x", counting));
    refused("do not fit", new Sketch(17).node("Loop", index(3), TRUE, counting));
  }

  @Test
  void aListThatALoopFillsIsJoined() {
    List<Wire.Port> ports =
        List.of(port("i", INT64), port("go", BOOL), port("h", FLOAT, 1), port("list", FLOAT));
    Wire.Graph round =
        body(
            ports,
            List.of("go", "next", "longer"),
            line("next = Add h x"),
            line("longer = SequenceInsert list next"));
    for (int stacks = 0; stacks < 2; stacks++) {
      Sketch sketch = new Sketch(17, 1).node("SequenceEmpty");
      sketch.node("Loop", index(3), TRUE, "x", LAST, with("body", round)).also("all");
      sketch.node("ConcatFromSequence", "all", with("axis", -1), with("new_axis", stacks));
      Network network = Network.load(sketch.save(folder));
      assertEquals(stacks == 1 ? List.of(1, 3) : List.of(3), network.outputShape());
      assertArrayEquals(new double[] {2, 3, 4}, network.evaluate(new double[] {1}));
    }
  }

  @Test
  void aStatedNumberOfRoundsIsWrittenOutBeforeLowering() {
    Wire.Model model =
        new Sketch(17).node("Loop", index(3), TRUE, "x", round(line("on = Identity go"))).model();
    MemoryBudget budget = new MemoryBudget(1 << 20);
    Wire.Graph graph =
        Expansion.of(model, 17, new TensorReader(budget, new ExternalData(null, budget)));
    assertEquals(
        List.of("Sin", "Sin", "Sin"),
        graph.getNodeList().stream()
            .map(Wire.Node::getOperator)
            .filter(kind -> !kind.equals("Identity"))
            .toList());
  }
}
