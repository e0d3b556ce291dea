package org.hexagondiff.tflite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.hexagondiff.eval.Enclosure;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.RoundingRule;
import org.hexagondiff.model.Choices;
import org.hexagondiff.model.Model;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each runtime's recorded outputs: bit for bit from integer kernels, and within their reach. */
class RecordedOutputsTest {
  @ParameterizedTest
  @ValueSource(strings = {"operators.zip", "keras.zip"})
  void outputsAreTheRuntimes(String archive) {
    List<Recording> recordings = Recording.of(archive);
    assertFalse(recordings.isEmpty());
    List<String> wrong = new ArrayList<>();
    for (Recording recording : recordings) {
      for (Map.Entry<Backend, float[]> run : recording.outputs().entrySet()) {
        String fault;
        try {
          Model model = TfliteReader.of(recording.model()).apply(Choices.NONE);
          Graph graph = model.on(run.getKey()).graph();
          fault = fault(recording, graph, run.getValue());
        } catch (Refusal refusal) {
          // Such outputs are recorded to show that the runtime does go wrong.
          boolean known =
              refusal
                  .getMessage()
                  .matches(".*(shifts the windows|misreads|stored shape|never sets).*");
          fault = known && !agrees(recording, run.getValue()) ? "" : refusal.getMessage();
        }
        if (!fault.isEmpty()) {
          wrong.add(recording.name() + " on " + run.getKey() + ": " + fault);
        }
      }
    }
    wrong.forEach(System.out::println);
    assertEquals(0, wrong.size(), "faults, which are printed");
  }

  private static boolean agrees(Recording recording, float[] outputs) {
    return Arrays.equals(outputs, recording.outputs().get(Backend.LITERT));
  }

  private static String fault(Recording recording, Graph graph, float[] expected) {
    int samples = recording.inputs().length / graph.inputSize();
    if (samples * graph.outputSize() != expected.length) {
      return "it has " + graph.outputSize() + " outputs";
    }
    Evaluator evaluator = new Evaluator(graph);
    boolean allows = hasAllowance(graph);
    int count = 0;
    String first = "";
    for (int s = 0; s < samples; s++) {
      double[] input = recording.input(s, graph.inputSize());
      double[] output = evaluator.evaluate(input).clone();
      boolean reaches = keepsWithinReach(graph, evaluator);
      double[] doubt =
          allows
              ? evaluator.enclose(Enclosure.exactly(input), graph.output()).errors()
              : new double[output.length];
      for (int j = 0; j < output.length; j++) {
        float theirs = expected[s * output.length + j];
        double allowed = recording.hasIntegerKernels() ? 0 : 2e-5 * (1 + Math.abs(theirs));
        allowed += allows ? doubt[j] + Math.ulp(theirs) : 0;
        // A maximum is lowered to sums, which may leave a trace where there should be a zero.
        if (!(Math.abs((float) output[j] - theirs) <= allowed + 1e-12) && count++ == 0) {
          first = (float) output[j] + " for " + theirs;
        }
      }
      if (!reaches) {
        return "a kernel is further from its real operator than bounds allow";
      }
    }
    return count == 0 ? "" : count + " of " + expected.length + " differ, as " + first;
  }

  private static boolean hasAllowance(Graph graph) {
    return graph.nodes().stream()
        .anyMatch(
            node ->
                node.layer() instanceof Layer.Quantize layer
                    && layer.rule() instanceof RoundingRule.OfCodes rule
                    && rule.kernel() == null);
  }

  private static boolean keepsWithinReach(Graph graph, Evaluator evaluator) {
    for (int t = 0; t < graph.nodes().size(); t++) {
      if (graph.layer(t) instanceof Layer.Quantize layer) {
        double[] real = evaluator.values(layer.input()).clone();
        double[] rounded = evaluator.values(t);
        for (int j = 0; j < real.length; j++) {
          double steps = Math.abs(rounded[j] - real[j]) / layer.steps()[j];
          if (!(steps <= layer.reach(j, real[j], real[j]) + 1e-9)) {
            return false;
          }
        }
      }
    }
    return true;
  }
}
