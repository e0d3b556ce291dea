package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.hexagondiff.eval.Enclosure;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Choices;
import org.hexagondiff.onnx.OnnxReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds each reading for onnxruntime against what it computed; {@code -Dcases} names more. */
class OnnxRuntimeTest {
  private static final String CASES =
      System.getProperty("cases", "../testdata/runtimes/onnxruntime.zip");

  @Test
  void outputsAreThoseOfACpuWithVnni() throws IOException {
    compare(Backend.ONNXRUNTIME, ".vnni");
  }

  @Test
  void outputsAreThoseOfACpuWithout() throws IOException {
    compare(Backend.ONNXRUNTIME_AVX2, ".avx2");
  }

  /** The sweep answers with one free input, and the bounds with two. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void boundsCoverWhatItComputed(int free) throws IOException {
    Options onePass = Options.defaults().withAttack(false).withMaxSubproblems(free == 1 ? 9 : 1);
    try (ZipFile archive = new ZipFile(CASES)) {
      List<String> names =
          archive.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".onnx")).toList();
      for (int k = free; k < names.size(); k += 4) {
        String name = names.get(k).replace(".onnx", "");
        Network standard = load(archive, name, InferenceRuntime.STANDARD);
        double[] lower = Arrays.copyOf(floats(archive, name + ".inputs"), standard.inputSize());
        double[] upper = lower.clone();
        for (int i = 0; i < free; i++) {
          upper[i] += 0.03;
        }
        Result result =
            NetworkPair.prepare(standard, load(archive, name, InferenceRuntime.ONNXRUNTIME))
                .bound(
                    Region.box(lower, upper),
                    Norm.LINF,
                    0,
                    onePass.withArithmetic(Arithmetic.REAL));
        double[] defined = standard.evaluate(lower);
        for (String cpu : List.of(".vnni", ".avx2")) {
          double[] recorded = floats(archive, name + cpu);
          for (int j = 0; j < defined.length; j++) {
            double apart = Math.abs(recorded[j] - defined[j]) - 1e-5 * (1 + Math.abs(defined[j]));
            assertTrue(result.outputs().get(j).bound().orElseThrow() >= apart, name + cpu);
          }
        }
      }
    }
  }

  private static Network load(ZipFile archive, String name, InferenceRuntime runtime)
      throws IOException {
    return Network.load(
        bytes(archive, name + ".onnx"), LoadOptions.defaults().withRuntime(runtime));
  }

  private static void compare(Backend backend, String cpu) throws IOException {
    List<String> wrong = new ArrayList<>();
    int count = 0;
    try (ZipFile archive = new ZipFile(CASES)) {
      for (ZipEntry entry : Collections.list(archive.entries())) {
        String name = entry.getName().replace(".onnx", "");
        if (!entry.getName().endsWith(".onnx")) {
          continue;
        }
        count++;
        try {
          Graph graph =
              OnnxReader.read(bytes(archive, entry.getName()), Choices.NONE).on(backend).graph();
          double[] inputs = floats(archive, name + ".inputs");
          double[] outputs = floats(archive, name + cpu);
          int misses = misses(graph, inputs, outputs, name);
          if (misses > 0) {
            wrong.add(name + ": " + misses + " of " + outputs.length);
          }
        } catch (Refusal refusal) {
          wrong.add(name + ": " + refusal.getMessage());
        }
      }
    }
    assertTrue(count > 0);
    assertEquals(List.of(), wrong);
  }

  private static int misses(Graph graph, double[] inputs, double[] outputs, String name) {
    boolean inFloats = name.startsWith("float");
    int size = graph.inputSize();
    double room = inFloats ? 2e-6 * Arrays.stream(outputs).map(Math::abs).max().orElseThrow() : 0;
    int misses = 0;
    for (int sample = 0; sample < inputs.length / size; sample++) {
      double[] input = Arrays.copyOfRange(inputs, sample * size, (sample + 1) * size);
      Enclosure[] tensors = new Evaluator(graph).enclose(Enclosure.exactly(input));
      requireRulesWithinReach(graph, tensors);
      double[] values = new Evaluator(graph).evaluate(input);
      Enclosure replayed = tensors[graph.output()];
      for (int j = 0; j < values.length; j++) {
        double expected = outputs[sample * values.length + j];
        double apart = Math.abs((float) replayed.values()[j] - expected);
        boolean right =
            name.startsWith("near")
                ? apart <= replayed.errors()[j] + 2 * Math.ulp((float) (apart + Math.abs(expected)))
                : Math.abs((float) values[j] - expected) <= room
                    && apart + replayed.errors()[j] <= room;
        misses += right ? 0 : 1;
      }
    }
    return misses;
  }

  /** Bounds know no more of a rule than this. */
  private static void requireRulesWithinReach(Graph graph, Enclosure[] tensors) {
    for (int t = 0; t < tensors.length; t++) {
      if (graph.layer(t) instanceof Layer.Quantize layer) {
        Enclosure in = tensors[layer.input()];
        for (int j = 0; j < layer.size(); j++) {
          double apart = Math.abs(tensors[t].values()[j] - in.values()[j]) / layer.steps()[j];
          assertTrue(apart <= layer.reach(j, in.lower(j), in.upper(j)) + 1e-9);
        }
      }
    }
  }

  private static byte[] bytes(ZipFile archive, String name) throws IOException {
    return archive.getInputStream(archive.getEntry(name)).readAllBytes();
  }

  private static double[] floats(ZipFile archive, String name) throws IOException {
    FloatBuffer stored =
        ByteBuffer.wrap(bytes(archive, name)).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer();
    double[] values = new double[stored.limit()];
    Arrays.setAll(values, stored::get);
    return values;
  }
}
