package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import org.hexagondiff.search.Tracker;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Wide boxes of 64 inputs, whose searches take several times as many subproblems without clips. */
class ClippedSearchTest {
  private static final Options PROVER = Options.defaults().withAttack(false);

  @ParameterizedTest
  @CsvSource({"mlp_relu_fp16w, 90", "mlp_distilled, 70"})
  void anIntervalClosesSoonAndNoClipLosesItsWorstInput(String name, long ceiling) {
    NetworkPair pair = Testdata.pair(name);
    Region box = around(0.06);
    Result interval =
        pair.bound(box, Norm.LINF, 0.02, Options.defaults().withMaxSubproblems(ceiling));
    assertEquals(Verdict.EQUIVALENT, interval.verdict(), interval.toString());

    double found = interval.found().orElseThrow();
    Tracker tracker = new Tracker(interval.worst().orElseThrow().input());
    Options tracked = PROVER.withMaxSubproblems(ceiling).observed(tracker);
    Result below = pair.verify(box, Property.epsilon(found * (1 - 1e-6)), tracked);
    assertEquals(Verdict.UNKNOWN, below.verdict());

    // What clips leave out must still count in the bound.
    Result above = pair.verify(box, Property.epsilon(1.05 * found), PROVER);
    assertEquals(Verdict.EQUIVALENT, above.verdict());
    double bound = above.bound().orElseThrow();
    assertTrue(found <= bound && bound <= 1.05 * found, above.toString());
  }

  @Test
  void topOneIsProvedSoon() {
    Options options = PROVER.withMaxSubproblems(400);
    Result result = Testdata.pair("mlp_relu_fp16w").verify(around(0.1), Property.top1(), options);
    assertEquals(Verdict.EQUIVALENT, result.verdict(), result.toString());
  }

  private static Region around(double radius) {
    double[] sample = Testdata.samples("mlp_relu_fp16w").get(0);
    return Region.box(
        Arrays.stream(sample).map(value -> value - radius).toArray(),
        Arrays.stream(sample).map(value -> value + radius).toArray());
  }
}
