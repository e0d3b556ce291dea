package org.hexagondiff.onnx;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.hexagondiff.graph.Derivation;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.tensor.Constant;

/**
 * Notes what a model does with a NaN. Layers know nothing of that: Where(IsNaN(x), 0, x) leaves no
 * layer, and Relu, Max and a comparison each treat a NaN in a runtime's own way. A proof that
 * bounds the layers shows that none arises. One that only finds two graphs equal must compare this
 * too.
 */
final class NanHandling {
  /** The operators whose result is NaN wherever it depends on one. */
  private static final Set<String> PASSING =
      Set.of(
          ("Add Sub Mul Div Neg Sum Mean MatMul Gemm Conv ReduceSum ReduceMean Sqrt Log Reciprocal"
                  + " Exp Identity Reshape Flatten Transpose Squeeze Unsqueeze Concat Slice Split"
                  + " Expand")
              .split(" "));

  /** Every function that is undefined somewhere is so within this distance of zero. */
  private static final double DOMAIN_ENDS = 2;

  private final List<Step> steps = new ArrayList<>();

  /** The tensors that follow a function with a domain, and those that follow a float16 one. */
  private final Set<String> undefined = new HashSet<>();

  private final Set<String> overflowing = new HashSet<>();

  /** The number of steps up to the last that may hide a NaN. */
  private int hiding;

  /** Notes a step that has added the graph's tensors from {@code first} on. */
  void follow(Step step, GraphBuilder graph, int first) {
    steps.add(step);
    boolean tests = step.kind().equals("IsNaN") || step.kind().equals("ai.onnx.ml.Imputer");
    boolean nan = false;
    boolean infinite = false;
    for (int i = 0; i < step.inputs().size(); i++) {
      if (tests || Objects.requireNonNull(step.operator()).readsValuesOf(i)) {
        nan |= undefined.contains(step.inputs().get(i));
        infinite |= overflowing.contains(step.inputs().get(i));
      }
    }
    for (int tensor = first; tensor < graph.tensors(); tensor++) {
      Layer layer = graph.layer(tensor);
      nan |=
          layer instanceof Layer.Nonlinear f && !f.activation().admits(-DOMAIN_ENDS, DOMAIN_ENDS);
      infinite |= layer instanceof Layer.Half;
    }
    nan |= infinite && (tests || step.operator() instanceof Subgraphs);
    if (nan) {
      undefined.addAll(step.outputs());
      hiding = PASSING.contains(step.kind()) ? hiding : steps.size();
    }
    if (infinite) {
      overflowing.addAll(step.outputs());
    }
  }

  boolean mayHide() {
    return hiding > 0;
  }

  /** Identifies the steps up to the last that may hide a NaN, whatever their tensors are called. */
  String fingerprint(Lowering lowering) {
    Derivation print = new Derivation("nan");
    Map<String, Integer> numbers = new HashMap<>();
    for (Step step : steps.subList(0, hiding)) {
      print.with(step.kind()).with(step.inputs().size()).with(step.attributes().size());
      for (Wire.Attribute attribute : step.attributes()) {
        print.with(attribute.toByteString().toString(StandardCharsets.ISO_8859_1));
      }
      for (String input : step.inputs()) {
        Integer number = numbers.get(input);
        if (number != null) {
          print.with(number.doubleValue());
        } else if (lowering.lowered(input) instanceof Constant constant) {
          print.with(constant.shape()).with(constant.values());
        } else {
          print.with(input);
        }
      }
      step.outputs().forEach(output -> numbers.put(output, numbers.size()));
    }
    return print.finish();
  }
}
