package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RadiusSearchTest {
  private static final Options OPTIONS = Options.defaults().withMaxSubproblems(40);
  private static final Property WITHIN_ONE = Property.epsilon(1);

  /** The networks differ by {@code relu(2 * x0 - x1 - 2)}, which passes 1 at a known radius. */
  private static final NetworkPair PAIR = NetworkPair.prepare(hinge(0), hinge(1));

  @ParameterizedTest
  @CsvSource({"radius, 0.6666666667", "shift, 2", "scale, 2"})
  void enclosesTheTrueRadiusClosely(String kind, double truth) {
    Neighbourhood none = Neighbourhood.none();
    DoubleFunction<Neighbourhood> sized =
        kind.equals("radius")
            ? none::withRadius
            : kind.equals("shift") ? none::withShift : none::withScale;
    Reach reach =
        RadiusSearch.run(
            PAIR, WITHIN_ONE, r -> sized.apply(r).around(new double[] {1, 1}), OPTIONS);
    double proved = reach.proved().orElseThrow();
    double refuted = reach.refuted().orElseThrow();
    assertTrue(proved <= truth && truth < refuted && refuted < 1.05 * proved, reach.toString());
    assertTrue(reach.counterexample().orElseThrow().second()[0] > 1);
    for (Reach.Point point : reach.points()) {
      assertEquals(point.radius() <= proved, point.verdict() == Verdict.EQUIVALENT);
      assertTrue(point.found().orElse(0) <= point.bound().orElse(Double.MAX_VALUE));
    }
  }

  @Test
  void aSampleThatDiffersHasNoProvedRadius() {
    Reach reach = RadiusSearch.run(PAIR, WITHIN_ONE, box(5, 1), OPTIONS);
    assertEquals(OptionalDouble.empty(), reach.proved());
    assertEquals(OptionalDouble.of(0), reach.refuted());
  }

  @Test
  void networksThatNeverDifferEndWithNoRefutedRadius() {
    Reach reach =
        RadiusSearch.run(NetworkPair.prepare(hinge(1), hinge(1)), WITHIN_ONE, box(0, 0), OPTIONS);
    assertTrue(reach.proved().orElseThrow() > 10 && reach.refuted().isEmpty());
  }

  @Test
  void manySamplesAreAnsweredInOrder() {
    List<Boolean> proved = new ArrayList<>();
    RadiusSearch.run(
        PAIR,
        WITHIN_ONE,
        List.of(box(1, 1), box(5, 1), box(-900, 0)),
        OPTIONS.withThreads(2),
        (reach, index) -> proved.add(index, reach.proved().isPresent()));
    assertEquals(List.of(true, false, true), proved);
  }

  private static DoubleFunction<Region> box(double... sample) {
    return radius -> Neighbourhood.none().withRadius(radius).around(sample);
  }

  private static Network hinge(double height) {
    return Network.builder(2)
        .dense(new double[][] {{2, -1}}, new double[] {-2})
        .relu()
        .dense(new double[][] {{height}}, new double[1])
        .build();
  }
}
