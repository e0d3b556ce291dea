package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import org.hexagondiff.bound.RandomPair;
import org.hexagondiff.bound.RandomPair.Family;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.property.Remarks;
import org.hexagondiff.query.Case;
import org.hexagondiff.query.Formula;
import org.hexagondiff.query.Labels;
import org.hexagondiff.query.ScoreRows;
import org.hexagondiff.query.Violation;
import org.hexagondiff.runtime.RuntimeModel;
import org.hexagondiff.search.Outcome;
import org.hexagondiff.search.Prover;
import org.hexagondiff.search.Request;
import org.hexagondiff.search.Tracker;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Follows a known counterexample down searches of seeded pairs; no step may exclude it. */
class TrackedSearchTest {
  private static final int PAIRS = Integer.getInteger("pairs", 4);
  private static final Options ATTACK = Options.defaults().withMaxSubproblems(8);
  private static final Options PROVER = Options.defaults().withAttack(false).withMaxSubproblems(30);
  private static final List<Options> MODES =
      List.of(
          PROVER,
          PROVER.withNeuronSplits(false),
          PROVER.withOptimisation(false),
          PROVER.withArithmetic(Arithmetic.FLOAT32));

  @ParameterizedTest
  @EnumSource(Family.class)
  void distances(Family family) {
    long subproblems = 0;
    for (int seed = 0; seed < 2 * PAIRS; seed++) {
      RandomPair random = RandomPair.of(seed, family);
      NetworkPair pair = pair(random);
      Region region = Region.box(random.box().lower(), random.box().upper());
      Norm norm = List.of(Norm.LINF, Norm.L2, Norm.L1).get(seed % 3);
      Result measured = pair.bound(region, norm, 0.01, ATTACK);
      double[] worst = measured.worst().orElseThrow().input();
      double found = measured.found().orElseThrow();
      if (found > 1e-6) {
        Property property = Property.epsilon(0.999 * found, norm);
        subproblems += track(worst, seed, options -> pair.verify(region, property, options));
        pair.bound(region, norm, 0, ATTACK.observed(new Tracker(worst)));
      }
    }
    assertTrue(subproblems > 2L * PAIRS);
  }

  @ParameterizedTest
  @EnumSource(Family.class)
  void topOne(Family family) {
    int tracked = 0;
    for (int seed = 0; seed < PAIRS; seed++) {
      RandomPair random = RandomPair.of(seed, family);
      double[] level = random.sample(new SplittableRandom(seed));
      NetworkPair pair =
          pair(
              new RandomPair(
                  random.first(), Networks.levelled(random.second(), level), random.box()));
      Region region = Region.box(random.box().lower(), random.box().upper());
      for (Property property : List.of(Property.top1(), Property.top1(0.5))) {
        Optional<Witness> known = pair.verify(region, property, ATTACK).counterexample();
        if (known.isPresent()) {
          track(known.get().input(), seed, options -> pair.verify(region, property, options));
          tracked++;
        }
      }
    }
    assertTrue(tracked > PAIRS / 3);
  }

  @ParameterizedTest
  @EnumSource(Family.class)
  void relativeTolerances(Family family) {
    int tracked = 0;
    for (int seed = 0; seed < PAIRS; seed++) {
      RandomPair random = RandomPair.of(seed, family);
      NetworkPair pair = pair(random);
      Region region = Region.box(random.box().lower(), random.box().upper());
      Witness worst = pair.bound(region, Norm.LINF, 0.01, ATTACK).worst().orElseThrow();
      // Each of the two tolerances takes up half of the difference.
      double[] x = worst.first();
      double[] y = worst.second();
      int j = largest(k -> Math.abs(y[k] - x[k]), x.length);
      double half = 0.4995 * Math.abs(y[j] - x[j]);
      if (half > 1e-6 && Math.abs(x[j]) > half) {
        Property property = Property.allClose(half, half / Math.abs(x[j]));
        track(worst.input(), seed, options -> pair.verify(region, property, options));
        tracked++;
      }
    }
    assertTrue(tracked > 0);
  }

  /** The tracked point is then the region's parameters. */
  @ParameterizedTest
  @EnumSource(Family.class)
  void shiftsAndScales(Family family) {
    int tracked = 0;
    for (int seed = 0; seed < PAIRS; seed++) {
      RandomPair random = RandomPair.of(seed, family);
      NetworkPair pair = pair(random);
      Region region =
          Neighbourhood.none().withShift(0.25).withScale(0.25).around(random.box().lower());
      Result measured = pair.bound(region, Norm.LINF, 0.01, ATTACK);
      double[] worst =
          measured.worst().orElseThrow().parameters().values().stream()
              .mapToDouble(Double::doubleValue)
              .toArray();
      if (measured.found().orElseThrow() > 1e-4) {
        Property property = Property.epsilon(0.99 * measured.found().orElseThrow());
        track(worst, seed, options -> pair.verify(region, property, options));
        tracked++;
      }
    }
    assertTrue(tracked > 0);
  }

  /** Labels that repeat or that the first network lacks, and scores taken as probabilities. */
  @ParameterizedTest
  @EnumSource(Family.class)
  void labels(Family family) {
    int tracked = 0;
    for (int seed = 0; seed < 2 * PAIRS; seed++) {
      RandomPair random = RandomPair.of(seed, family);
      SplittableRandom draws = new SplittableRandom(seed);
      double[] input = random.sample(draws);
      double[] x = new Evaluator(random.first()).evaluate(input);
      double[] y = new Evaluator(random.second()).evaluate(input);
      Labels labels =
          Labels.of(
              draws.ints(x.length, 0, 3).mapToObj(Integer::toString).toList(),
              draws.ints(x.length, 0, 4).mapToObj(Integer::toString).toList());
      int picked = largest(j -> x[j], x.length);
      if (!labels.agree(picked, largest(j -> y[j], y.length))) {
        double confidence = x[picked] > 0.501 ? Math.min(x[picked] - 0.001, 0.99) : 0;
        track(
            random,
            new Violation.TopOne(confidence, confidence > 0, labels, ScoreRows.ONE),
            input,
            seed);
        tracked++;
      }
    }
    assertTrue(tracked > PAIRS / 2);
  }

  @ParameterizedTest
  @EnumSource(Family.class)
  void formulas(Family family) {
    for (int seed = 0; seed < PAIRS; seed++) {
      RandomPair random = RandomPair.of(seed, family);
      SplittableRandom draws = new SplittableRandom(seed);
      double[] input = random.sample(draws);
      double[][] values = {
        input,
        new Evaluator(random.first()).evaluate(input),
        new Evaluator(random.second()).evaluate(input)
      };
      track(random, new Violation.Satisfies(formula(values, 3, draws)), input, seed);
    }
  }

  @Test
  void anInputThatIsNoCounterexampleIsLostAndThatIsNoticed() {
    Region box = Testdata.region("mlp_relu_fp16w", "box");
    NetworkPair pair = Testdata.pair("mlp_relu_fp16w");
    AssertionError lost =
        assertThrows(
            AssertionError.class,
            () -> pair.verify(box, Property.top1(), PROVER.observed(new Tracker(box.lower(0)))));
    assertTrue(String.valueOf(lost.getMessage()).startsWith("closing excludes"));
  }

  private static int largest(IntToDoubleFunction values, int count) {
    int largest = 0;
    for (int j = 1; j < count; j++) {
      largest = values.applyAsDouble(j) > values.applyAsDouble(largest) ? j : largest;
    }
    return largest;
  }

  private static void track(RandomPair random, Violation violation, double[] input, int seed) {
    track(
        input,
        seed,
        options -> {
          RuntimeModel runtime =
              options.arithmetic == Arithmetic.FLOAT32 ? RuntimeModel.FLOAT32 : RuntimeModel.REAL;
          List<Case> cases = List.of(new Case(random.box(), violation));
          Request request = options.request(null, cases, 0, options.startQuota());
          Outcome outcome = new Prover(random.first(), random.second(), runtime).solve(request);
          return new Result(request, runtime, outcome, Remarks.NONE, null);
        });
  }

  /** Tracks the input through one of the modes, and through every part of a division. */
  private static long track(double[] input, int seed, Function<Options, Result> ask) {
    Options mode = MODES.get(seed % MODES.size()).observed(new Tracker(input));
    Result whole = ask.apply(mode.untilOpen(1000));
    assertNotEquals(Verdict.EQUIVALENT, whole.verdict(), "seed " + seed);
    if (!whole.open.isEmpty()) {
      Result resumed = ask.apply(mode.withPart(new Part(whole.open)));
      return whole.subproblems() + resumed.subproblems();
    }
    return whole.subproblems();
  }

  /** Conjunctions and disjunctions in turn, which only just hold at these values. */
  private static Formula formula(double[][] values, int depth, SplittableRandom random) {
    if (depth == 0) {
      return atom(values, 1e-4, random);
    }
    Formula holds = formula(values, depth - 1, random);
    return depth % 2 == 1
        ? new Formula.All(List.of(formula(values, depth - 1, random), holds))
        : new Formula.Any(List.of(atom(values, -1e-2, random), holds));
  }

  private static Formula atom(double[][] values, double margin, SplittableRandom random) {
    List<Formula.Source> sources =
        List.of(Formula.Source.INPUT, Formula.Source.FIRST, Formula.Source.SECOND);
    int added = random.nextInt(3);
    int taken = (added + random.nextInt(1, 3)) % 3;
    int i = random.nextInt(values[added].length);
    int j = random.nextInt(values[taken].length);
    return new Formula.Atom(
        List.of(
            new Formula.Term(sources.get(added), i, BigDecimal.ONE),
            new Formula.Term(sources.get(taken), j, BigDecimal.ONE.negate())),
        new BigDecimal(margin - values[added][i] + values[taken][j]),
        false);
  }

  private static NetworkPair pair(RandomPair random) {
    return NetworkPair.prepare(Networks.of(random.first()), Networks.of(random.second()));
  }
}
