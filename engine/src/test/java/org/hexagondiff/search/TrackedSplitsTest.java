package org.hexagondiff.search;

import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.hexagondiff.bound.ForcedPlans;
import org.hexagondiff.bound.RandomPair;
import org.hexagondiff.bound.RandomPair.Family;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.query.Case;
import org.hexagondiff.query.Violation;
import org.hexagondiff.runtime.RuntimeModel;
import org.hexagondiff.search.attack.Findings;
import org.hexagondiff.search.schedule.Quota;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tracked searches, by rows and by the forward pass, that are seen to make each kind of split. */
class TrackedSplitsTest {
  private static final int PAIRS = Integer.getInteger("pairs", 10);

  @ParameterizedTest
  @CsvSource({
    "RECTIFIERS, input atom zero",
    "ROUNDING, input atom point",
    "SMOOTH, input point difference",
    "PRODUCTS, input point",
    "STEPS, input atom zero point",
    "RECURRENT, input atom point"
  })
  void noSplitLosesTheWorstInput(Family family, String kinds) {
    Set<String> seen = new HashSet<>();
    for (int seed = 0; seed < PAIRS; seed++) {
      RandomPair random = RandomPair.of(100 + seed, family);
      Target rows = target(random);
      Target forward = target(random);
      forward.plan = ForcedPlans.forward(rows.plan, seed);
      Outcome measured = search(rows, random, Double.POSITIVE_INFINITY, null);
      if (measured.findings().found() < 1e-6) {
        continue;
      }
      double[] worst = measured.findings().worst().input();
      for (Target target : List.of(rows, forward)) {
        Outcome tracked = search(target, random, 0.999 * measured.findings().found(), worst);
        assertNotEquals(Outcome.Ending.PROVED, tracked.ending(), "seed " + seed);
        tracked.routes().forEach(route -> route.decisions().forEach(d -> seen.add(kind(d))));
      }
    }
    assertTrue(seen.containsAll(List.of(kinds.split(" "))), seen.toString());
  }

  static Target target(RandomPair random) {
    GraphPair graphs = new GraphPair(random.first(), random.second(), RuntimeModel.REAL, null);
    return graphs.target(graphs.matching(() -> false), Target.Kind.OUTPUTS, 0);
  }

  /** A kink or a step is split at zero; a curve, a factor or a quantiser at another point. */
  private static String kind(Decision decision) {
    if (decision instanceof Decision.Neuron neuron) {
      Split.Choice choice = neuron.choice();
      return choice.axis() == Split.Axis.DIFFERENCE
          ? "difference"
          : choice.point() == 0 ? "zero" : "point";
    }
    return decision instanceof Decision.HalfBox ? "input" : "atom";
  }

  private static Outcome search(
      Target target, RandomPair random, double epsilon, double @Nullable [] known) {
    Request request =
        new Request(
            null,
            List.of(new Case(random.box(), new Violation.Distance(Violation.Metric.LINF, epsilon))),
            Route.roots(1),
            0.01,
            new Quota(
                System.nanoTime(),
                Long.MAX_VALUE,
                1,
                known == null ? 4 : 20,
                1000,
                Long.MAX_VALUE,
                () -> false),
            new Request.Techniques(known == null, true, true, 0),
            null,
            known == null ? Observer.NONE : new Tracker(known));
    return new SearchRun(target, request, new Findings(random.first().outputSize())).execute();
  }
}
