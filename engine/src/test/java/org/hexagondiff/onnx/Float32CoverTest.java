package org.hexagondiff.onnx;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.stream.Stream;
import org.hexagondiff.Arithmetic;
import org.hexagondiff.Difference;
import org.hexagondiff.Network;
import org.hexagondiff.NetworkPair;
import org.hexagondiff.Norm;
import org.hexagondiff.Options;
import org.hexagondiff.Region;
import org.hexagondiff.onnx.catalogue.Sketches;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every operator's float32 allowance covers onnxruntime, at many magnitudes. The real function is
 * one way to run a network, so its bound against itself limits how far a runtime is from it.
 */
class Float32CoverTest {
  /** Normally distributed inputs. */
  private record Inputs(double mean, double deviation) {}

  /** Those far from zero show formulas that cancel, such as a variance from two moments. */
  private static final List<Inputs> INPUTS =
      List.of(
          new Inputs(0, 1e-30),
          new Inputs(0, 1e-4),
          new Inputs(0, 1),
          new Inputs(0, 40),
          new Inputs(0, 1e4),
          new Inputs(0, 1e12),
          new Inputs(300, 1),
          new Inputs(-1e4, 1));

  private static final Options ONE_PASS =
      Options.defaults()
          .withArithmetic(Arithmetic.FLOAT32)
          .withMaxSubproblems(1)
          .withAttack(false)
          .withOptimisation(false);

  @TempDir Path folder;

  private int tried;
  private int bounded;

  @TestFactory
  Stream<DynamicTest> coversOnnxruntime() {
    return covered(Sketches.all(), s -> compare(s.save(folder), INPUTS));
  }

  private Stream<DynamicTest> covered(List<Sketch> sketches, ThrowingConsumer<Sketch> comparison) {
    return Stream.concat(
        sketches.stream()
            // onnxruntime leaves out this operator's epsilon, and so divides tiny inputs by zero.
            .filter(s -> !s.toString().contains("MeanVarianceNormalization"))
            .map(s -> DynamicTest.dynamicTest(s.toString(), () -> comparison.accept(s))),
        Stream.of(
            DynamicTest.dynamicTest(
                "nearly all have a bound",
                () -> assertTrue(bounded > 0.9 * tried, bounded + " of " + tried))));
  }

  /**
   * Each model on stored numbers, less its real result: all that is left is how a runtime rounds.
   */
  @TestFactory
  Stream<DynamicTest> coversFolding() {
    return covered(Sketches.foldable(), s -> compare(residue(s), List.of(new Inputs(0, 0))));
  }

  private Path residue(Sketch sketch) {
    Network whole = Network.load(sketch.onConstants().save(folder));
    double[] real = whole.evaluate(new double[1]);
    float[] rounded = new float[real.length];
    for (int j = 0; j < real.length; j++) {
      rounded[j] = (float) real[j];
    }
    int[] shape = whole.outputShape().stream().mapToInt(Integer::intValue).toArray();
    Object result = Sketch.resultOf(sketch.graph.getNodeCount() - 2);
    return sketch
        .node("Sub", result, Sketch.shaped(Sketch.floats(rounded), shape))
        .then("Add", "x")
        .save(folder);
  }

  private void compare(Path file, List<Inputs> kinds) throws OrtException {
    Network network = Network.load(file);
    NetworkPair pair = NetworkPair.prepare(network, network);
    OrtEnvironment runtime = OrtEnvironment.getEnvironment();
    long[] shape = network.inputShape().stream().mapToLong(Integer::longValue).toArray();
    Random random = new Random(7);
    try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
      options.setOptimizationLevel(OrtSession.SessionOptions.OptLevel.NO_OPT);
      options.setIntraOpNumThreads(1);
      options.setSessionLogLevel(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
      try (OrtSession session = runtime.createSession(file.toString(), options)) {
        for (Inputs kind : kinds) {
          float[] single = new float[network.inputSize()];
          double[] input = new double[single.length];
          for (int i = 0; i < input.length; i++) {
            single[i] = (float) (kind.mean + kind.deviation * random.nextGaussian());
            input[i] = single[i];
          }
          List<Difference> bounds =
              pair.bound(Region.box(input, input), Norm.LINF, 0, ONE_PASS).outputs();
          try (OnnxTensor x = OnnxTensor.createTensor(runtime, FloatBuffer.wrap(single), shape);
              OrtSession.Result result = session.run(Map.of("x", x))) {
            if (result.get(0) instanceof OnnxTensor y && y.getInfo().type == OnnxJavaType.FLOAT) {
              assertCovered(y.getFloatBuffer(), network.evaluate(input), bounds, kind);
            }
          }
        }
      }
    }
  }

  private void assertCovered(
      FloatBuffer runtime, double[] real, List<Difference> bounds, Inputs kind) {
    for (int j = 0; j < bounds.size(); j++) {
      OptionalDouble bound = bounds.get(j).bound();
      tried++;
      if (bound.isPresent()) {
        bounded++;
        assertEquals(real[j], runtime.get(j), bound.getAsDouble(), "output " + j + " at " + kind);
      }
    }
  }
}
