package org.hexagondiff.onnx.catalogue;

import static org.hexagondiff.onnx.Sketch.BOOL;
import static org.hexagondiff.onnx.Sketch.FLOAT;
import static org.hexagondiff.onnx.Sketch.INT64;
import static org.hexagondiff.onnx.Sketch.NOTHING;
import static org.hexagondiff.onnx.Sketch.body;
import static org.hexagondiff.onnx.Sketch.function;
import static org.hexagondiff.onnx.Sketch.index;
import static org.hexagondiff.onnx.Sketch.ints;
import static org.hexagondiff.onnx.Sketch.line;
import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.port;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.onnx.Sketch;
import org.hexagondiff.onnx.Wire;

/**
 * Functions, loops and scans. Their inner names repeat those outside, which must not be captured.
 */
final class SubgraphSketches extends Sketches {
  private static final Wire.Tensor TRUE = ints(BOOL, 1);
  private static final List<Wire.Port> ROUND =
      List.of(port("i", INT64), port("go", BOOL), port("h", FLOAT, 3));

  @Override
  void write() {
    functions();
    for (int opset : new int[] {11, 17}) {
      loops(opset);
      scans(opset);
    }
  }

  private void functions() {
    Sketch.Setting slope = with("alpha", new Sketch.Reference("slope", 1));
    Wire.Node leak = line("y = LeakyRelu x", slope);
    Wire.Node inner = line("t0 = local:Leak x", with("slope", new Sketch.Reference("outer", 1)));
    for (Object given : List.of(with("outer", 0.7), NOTHING)) {
      on(18, 8)
          .defining(function("Leak", leak).addPreset(Sketch.attribute(with("slope", 0.3))))
          .defining(function("Block", inner, line("y = Add t0 x")).addAttribute("outer"))
          .then("local:Block", given)
          .then("local:Leak")
          .then("local:Leak", with("slope", 2.0));
    }
    on(18, 8).defining(function("Bare", leak).addAttribute("slope")).then("local:Bare");
    on(18, 8)
        .defining(function("F", line("y = Sin x")).setOverload("a"))
        .defining(function("F", line("y = Cos x")).setOverload("b"))
        .defining(function("F", line("y = Cos x")).setOverload("c"))
        .then("local:F:b")
        .then("local:F:c");
    on(18, 8)
        .defining(function("Cut", line("y = Clip x low high")).addInput("low").addInput("high"))
        .then("local:Cut", "", 2)
        .then("local:Cut", -1);
    on(18, 8)
        .defining(function("Two", line("y = Abs x"), line("z = Sub y x")).addOutput("z"))
        .then("local:Two")
        .also("second")
        .then("Mul", "second");
    on(18, 8)
        .defining(
            function("Old", line("y = Tanh x")).addOpset(Wire.Opset.newBuilder().setVersion(14)))
        .then("local:Old");
    Wire.Graph round =
        body(ROUND, List.of("on", "next"), line("on = Identity go"), line("next = Mul h x"));
    on(18, 3)
        .defining(function("Power", line("y = Loop n  x", with("body", round))).addInput("n"))
        .then("Sin")
        .then("local:Power", index(2))
        .then("local:Power", index(1));
  }

  private static Sketch.Setting cell(Wire.Node... condition) {
    List<Wire.Node> nodes = new ArrayList<>(List.of(condition));
    nodes.add(line("row = Gather x i"));
    nodes.add(line("sum = Add row h"));
    nodes.add(line("next = Tanh sum"));
    return with("body", body(ROUND, List.of("on", "next", "sum"), nodes.toArray(Wire.Node[]::new)));
  }

  private void loops(int opset) {
    Sketch.Setting counting = cell(line("on = Identity go"));
    on(opset, 4, 3)
        .node("Loop", index(4), TRUE, weights(3), counting)
        .also("all")
        .then("Mul", "all");
    on(opset, 4, 3).node("Loop", index(2), "", weights(3), counting).also("all");
    on(opset, 4, 3)
        .then("Shape")
        .then("Gather", index(0))
        .then("Loop", TRUE, weights(3), counting)
        .also("all")
        .then("Mul", "all");
    Sketch.Setting testing =
        cell(line("two = Constant", with("value", index(2))), line("on = Less i two"));
    for (Object limit : List.of("", index(2), index(4), index(Long.MAX_VALUE))) {
      on(opset, 4, 3).node("Loop", limit, TRUE, weights(3), testing).also("all").then("Mul", "all");
    }
    Wire.Graph inner =
        body(
            List.of(port("j", INT64), port("still", BOOL), port("g", FLOAT, 3)),
            List.of("again", "more"),
            line("again = Identity still"),
            line("more = Add g x"));
    Wire.Graph outer =
        body(
            ROUND,
            List.of("on", "next"),
            line("on = Identity go"),
            line("deep = Loop i go h", with("body", inner)),
            line("next = Sin deep"));
    on(opset, 3).node("Loop", index(3), TRUE, "x", with("body", outer));
    on(opset, 3).node("Loop", index(3), ints(BOOL, 0), "x", with("body", outer));
  }

  private void scans(int opset) {
    Wire.Graph round =
        body(
            List.of(port("h", FLOAT, 3), port("a", FLOAT, 3), port("b", FLOAT, 3)),
            List.of("next", "sum"),
            line("mixed = Mul h b"),
            line("sum = Add mixed a"),
            line("next = Tanh sum"));
    Sketch.Setting body = with("body", round);
    Sketch.Setting two = with("num_scan_inputs", 2);
    on(opset, 4, 3)
        .node("Scan", weights(3), "x", weights(4, 3), body, two)
        .also("all")
        .then("Mul", "all");
    for (int reversed = 0; reversed < 2; reversed++) {
      on(opset, 3, 4)
          .node(
              "Scan",
              weights(3),
              "x",
              weights(4, 3),
              body,
              two,
              list("scan_input_axes", -1, 0),
              list("scan_input_directions", reversed, 1),
              list("scan_output_axes", reversed == 0 ? 1 : -1),
              list("scan_output_directions", 1 - reversed))
          .also("all")
          .node("Sub", "all", "x");
    }
  }
}
