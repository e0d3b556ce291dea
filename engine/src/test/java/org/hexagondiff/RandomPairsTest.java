package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.SplittableRandom;
import org.hexagondiff.bound.RandomPair;
import org.hexagondiff.bound.RandomPair.Family;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The prover alone, against what the attack finds, on seeded networks with every kind of layer. */
class RandomPairsTest {
  private static final int PAIRS = Integer.getInteger("pairs", 15);
  private static final Options LIMITED = Options.defaults().withMaxSubproblems(60);
  private static final Options PROVER = LIMITED.withAttack(false);

  private record Subject(Network first, Network second, NetworkPair pair, Region region) {
    static Subject of(RandomPair random) {
      Network first = Networks.of(random.first());
      Network second = Networks.of(random.second());
      return new Subject(
          first,
          second,
          NetworkPair.prepare(first, second),
          Region.box(random.box().lower(), random.box().upper()));
    }
  }

  @ParameterizedTest
  @EnumSource(Family.class)
  void nothingBelowADifferenceFoundIsProved(Family family) {
    int narrowed = 0;
    for (long seed = 0; seed < PAIRS; seed++) {
      Subject subject = Subject.of(RandomPair.of(seed, family));
      Norm norm = List.of(Norm.LINF, Norm.L2, Norm.L1).get((int) (seed % 3));
      Result interval = subject.pair.bound(subject.region, norm, 0.05, LIMITED);
      double found = interval.found().orElseThrow();
      assertTrue(found <= interval.bound().orElseThrow(), "seed " + seed + ": " + interval);
      if (interval.verdict() == Verdict.EQUIVALENT) {
        assertTrue(
            interval.bound().orElseThrow() <= 1.0500001 * found, "seed " + seed + ": " + interval);
        narrowed++;
      }
      Result below =
          subject.pair.verify(subject.region, Property.epsilon(found * (1 - 1e-9), norm), PROVER);
      assertTrue(found == 0 || below.verdict() == Verdict.UNKNOWN, "seed " + seed + ": " + below);
      for (Result result : List.of(interval, below)) {
        for (int j = 0; j < result.outputs().size(); j++) {
          assertTrue(
              interval.outputs().get(j).found().orElseThrow()
                  <= result.outputs().get(j).bound().orElseThrow(),
              "seed " + seed);
        }
      }
    }
    assertTrue(narrowed > 0);
  }

  @ParameterizedTest
  @EnumSource(Family.class)
  void noTopOneCounterexampleIsProvedAway(Family family) {
    int refuted = 0;
    for (long seed = 0; seed < PAIRS; seed++) {
      // Two disturbed copies rarely disagree, so the second one has its classes shifted.
      RandomPair random = RandomPair.of(seed, family);
      Subject subject =
          Subject.of(
              new RandomPair(
                  random.first(),
                  Networks.levelled(random.second(), random.sample(new SplittableRandom(seed))),
                  random.box()));
      for (Property property : List.of(Property.top1(), Property.top1(0.5))) {
        if (subject.pair.verify(subject.region, property, LIMITED).verdict() == Verdict.DIFFERENT) {
          assertNotEquals(
              Verdict.EQUIVALENT,
              subject.pair.verify(subject.region, property, PROVER).verdict(),
              "seed " + seed);
          refuted++;
        }
      }
    }
    assertTrue(refuted > PAIRS / 3);
  }

  @ParameterizedTest
  @EnumSource(Family.class)
  void oneThreadRepeatsItself(Family family) {
    for (long seed = 0; seed < 4; seed++) {
      Subject subject = Subject.of(RandomPair.of(seed, family));
      Result first = subject.pair.bound(subject.region, Norm.LINF, 0.001, LIMITED);
      Result second = subject.pair.bound(subject.region, Norm.LINF, 0.001, LIMITED);
      assertEquals(first.subproblems(), second.subproblems());
      assertEquals(first.outputs(), second.outputs());
    }
  }
}
