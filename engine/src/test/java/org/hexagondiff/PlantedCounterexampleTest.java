package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The second network is the first plus a spike on one output, a millionth of the box wide in each
 * input. No mode may prove the pair equivalent, and each must prove it once the spike is too low to
 * count.
 */
class PlantedCounterexampleTest {

  record Mode(String name, Property property, Options options, int inputs) {
    @Override
    public String toString() {
      return name + " on " + inputs + " inputs";
    }
  }

  static List<Mode> modes() {
    Options prover = Options.defaults().withAttack(false).withMaxSubproblems(400);
    Property epsilon = Property.epsilon(1);
    List<Mode> modes = new ArrayList<>();
    for (int inputs : new int[] {2, 40}) {
      modes.add(new Mode("linf", epsilon, prover, inputs));
      modes.add(new Mode("l1", Property.epsilon(1, Norm.L1), prover, inputs));
      modes.add(new Mode("l2", Property.epsilon(1, Norm.L2), prover, inputs));
      modes.add(new Mode("top-1", Property.top1(), prover, inputs));
      modes.add(new Mode("confidence", Property.top1(0.6), prover, inputs));
      modes.add(new Mode("float32", epsilon, prover.withArithmetic(Arithmetic.FLOAT32), inputs));
      modes.add(new Mode("not optimised", epsilon, prover.withOptimisation(false), inputs));
      modes.add(new Mode("inputs only", epsilon, prover.withNeuronSplits(false), inputs));
      modes.add(new Mode("two threads", epsilon, prover.withThreads(2), inputs));
    }
    return modes;
  }

  @ParameterizedTest
  @MethodSource("modes")
  void theProverNeverPassesIt(Mode mode) {
    double[] ones = new double[mode.inputs];
    Arrays.fill(ones, 1);
    Region box = Region.box(new double[mode.inputs], ones);
    for (long seed = 0; seed < 2; seed++) {
      Network plain = network(seed, mode, 0);
      Result spiked =
          NetworkPair.prepare(plain, network(seed, mode, 8))
              .verify(box, mode.property, mode.options);
      assertNotEquals(Verdict.EQUIVALENT, spiked.verdict());
      assertTrue(spiked.bound().orElseThrow() >= 8, spiked.toString());
      Result low =
          NetworkPair.prepare(plain, network(seed, mode, 0.25))
              .verify(box, mode.property, mode.options);
      assertEquals(Verdict.EQUIVALENT, low.verdict(), low.toString());
      assertTrue(low.bound().orElseThrow() >= 0.25, low.toString());
    }
  }

  /** Class 0 leads by about 3. The spike is {@code relu(1 - distance / width)} on class 1. */
  private static Network network(long seed, Mode mode, double height) {
    int inputs = mode.inputs;
    // Float32's own rounding would swamp a narrower spike.
    double width = mode.name.equals("float32") ? 0x1p-10 : 0x1p-20;
    SplittableRandom random = new SplittableRandom(seed);
    double[][] distances = new double[2 * inputs][inputs];
    double[] offsets = new double[2 * inputs];
    for (int i = 0; i < inputs; i++) {
      double centre = (float) random.nextDouble();
      distances[2 * i][i] = 1;
      distances[2 * i + 1][i] = -1;
      offsets[2 * i] = -centre;
      offsets[2 * i + 1] = centre;
    }
    double[][] hidden = {
      new double[2 * inputs], random.doubles(2L * inputs, -0.3 / inputs, 0.3 / inputs).toArray()
    };
    Arrays.fill(hidden[0], -1);
    return Network.builder(inputs)
        .dense(distances, offsets)
        .relu()
        .dense(hidden, new double[] {width, 0})
        .relu()
        .dense(new double[][] {{0, 1}, {height / width, -1}, {0, 0.5}}, new double[] {3, 0, -1})
        .build();
  }
}
