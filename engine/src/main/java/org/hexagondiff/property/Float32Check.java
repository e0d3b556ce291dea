package org.hexagondiff.property;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.SplittableRandom;
import org.hexagondiff.eval.Enclosure;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Prefix;
import org.hexagondiff.model.Model;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.query.Case;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.Outcome;
import org.hexagondiff.search.Request;
import org.hexagondiff.search.attack.Domain;
import org.hexagondiff.search.attack.EvaluationCost;
import org.hexagondiff.search.attack.Sample;
import org.hexagondiff.search.property.AttackGoal;
import org.hexagondiff.search.property.Criterion;
import org.hexagondiff.search.property.DistanceGoal;
import org.hexagondiff.search.schedule.Idle;
import org.jspecify.annotations.Nullable;

/**
 * Runs both networks in float32 at a few inputs, to see whether that plainly breaks what was proved
 * in real numbers: in every order of summation that is tried. It proves nothing. Thread-safe.
 */
public final class Float32Check {
  /** A tiny pair rounds so few numbers that one input may by luck meet no error. */
  private static final int MOST_DRAWS = 8;

  /** The multiplications that drawn inputs may cost. A larger pair rounds at any input. */
  private static final long DRAWN_TERMS = 10_000;

  /** Outputs exactly epsilon apart may round further apart: by an ulp, up to this share of it. */
  private static final double TIE_SHARE = 0x1p-8;

  /**
   * An input at which float32 breaks a proof, with the outputs in float32.
   *
   * @param point where it lies in the request's boxes
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Breach(double[] point, Sample sample, String note) {}

  private final boolean firstRounds;
  private final boolean secondRounds;
  private final Idle<Runner> idle = new Idle<>();

  public Float32Check(Model first, Model second) {
    firstRounds = !isFloat64(first);
    secondRounds = !isFloat64(second);
  }

  private static boolean isFloat64(Model model) {
    boolean all = true;
    for (ModelPort port : model.inputs()) {
      all &= port.use() != ModelPort.Use.FREE || port.type().equals("float64");
    }
    for (ModelPort port : model.outputs()) {
      all &= port.use() != ModelPort.Use.COMPARED || port.type().equals("float64");
    }
    return all;
  }

  /**
   * Tries an outcome that is a proof, or the bound of one that only measures.
   *
   * @param whole the graphs with the increasing maps that end them, which may saturate
   */
  @SuppressWarnings("ReferenceEquality") // A network's graphs are one object where they are equal.
  public @Nullable Breach find(ResolvedProperty whole, Request request, Outcome outcome) {
    if (!(firstRounds || secondRounds) || !claimsAnything(request, outcome)) {
      return null;
    }
    Runner runner = idle.take();
    if (runner == null || runner.first != whole.first() || runner.second != whole.second()) {
      runner = new Runner(whole.first(), whole.second());
    }
    Breach breach = runner.find(request, outcome);
    idle.put(runner);
    return breach;
  }

  /** Networks whose outputs are one tensor round alike, so only a formula can tell. */
  private static boolean claimsAnything(Request request, Outcome outcome) {
    if (request.routes().isEmpty() || outcome.ending() == Outcome.Ending.CANCELLED) {
      return false;
    }
    Violation violation = request.violation();
    return (violation.measures() ? Double.isFinite(outcome.bound()) : outcome.isProved())
        && (outcome.bound() != 0 || violation instanceof Violation.Satisfies);
  }

  /** The evaluators of one thread. */
  private final class Runner {
    final Graph first;
    final Graph second;
    private final Evaluator x;
    private final Evaluator y;
    private Domain domain = new Domain(0);
    private final long draws;
    private final boolean small;

    Runner(Graph first, Graph second) {
      this.first = first;
      this.second = second;
      x = new Evaluator(first);
      y = new Evaluator(second);
      long terms = 1 + terms(first) + terms(second);
      small = EvaluationCost.of(first, second).isSmall();
      draws = Math.min(MOST_DRAWS, DRAWN_TERMS / terms);
    }

    private static long terms(Graph graph) {
      long terms = 0;
      for (Node node : graph.nodes()) {
        terms += (long) node.layer().terms();
      }
      return terms;
    }

    /** Tries each case at its centre, at the worst input seen, and at some that are not round. */
    @Nullable Breach find(Request request, Outcome outcome) {
      Sample worst = outcome.findings().worst();
      int inputs = request.cases().get(0).box().size();
      domain = domain.size() == inputs ? domain : new Domain(inputs);
      SplittableRandom random = new SplittableRandom(0);
      double[] point = new double[domain.size()];
      boolean tried = false;
      for (Case each : request.cases()) {
        // After a stop, a large pair is still tried once, which takes far less than its pass did.
        boolean hurried = !small && request.quota().isOver();
        if (hurried && tried) {
          return null;
        }
        tried = true;
        Violation sought = each.violation();
        if (sought.measures()) {
          sought = new Violation.Distance(sought.metric(), outcome.bound(), sought.rtol());
        }
        AttackGoal goal = Criterion.of(sought).attackGoal(first);
        domain.reset(each.box());
        domain.centre(point);
        Breach breach = at(point, request.prefix(), sought, goal);
        if (breach == null
            && !hurried
            && worst != null
            && domain.freeInputs() > 0
            && domain.holds(worst.input())) {
          breach = at(worst.input(), request.prefix(), sought, goal);
        }
        for (int k = 0; breach == null && k < draws && domain.freeInputs() > 0; k++) {
          domain.drawWithAllDigits(random, point);
          breach = at(point, request.prefix(), sought, goal);
        }
        if (breach != null) {
          return breach;
        }
      }
      return null;
    }

    private @Nullable Breach at(
        double[] point, @Nullable Prefix prefix, Violation sought, AttackGoal goal) {
      double[] input =
          prefix == null ? point : prefix.float32(new Evaluator(prefix.graph()).evaluate(point));
      for (int run = 0; run < Evaluator.FLOAT32_RUNS; run++) {
        double[] xs = read(x, firstRounds, run, input, sought.reads(first));
        double[] ys = read(y, secondRounds, run, input, sought.reads(second));
        if (!violates(point, xs, ys, sought, goal)) {
          return null;
        }
      }
      Sample sample =
          new Sample(input, x.values(first.output()).clone(), y.values(second.output()).clone());
      return new Breach(point, sample, note(sought, sample));
    }
  }

  private static double[] read(
      Evaluator network, boolean rounds, int run, double[] input, int tensor) {
    if (rounds) {
      network.evaluateInFloat32(input, run);
    } else {
      network.evaluate(input);
    }
    return network.values(tensor);
  }

  private static boolean violates(
      double[] point, double[] xs, double[] ys, Violation sought, AttackGoal goal) {
    if (hasNaN(xs) || hasNaN(ys)) {
      return true;
    }
    double room = 0;
    if (sought instanceof Violation.Distance far) {
      // Nearly every run is plainly within epsilon, which needs no enclosures.
      if (DistanceGoal.distance(far.metric(), far.rtol(), xs, ys) < 0.5 * far.epsilon()
          && areFinite(xs)
          && areFinite(ys)) {
        return false;
      }
      room = TIE_SHARE * far.epsilon();
    }
    return goal.isCertain(Enclosure.exactly(point), withRoom(xs, room), withRoom(ys, room));
  }

  private static boolean areFinite(double[] values) {
    boolean all = true;
    for (double value : values) {
      all &= Double.isFinite(value);
    }
    return all;
  }

  private static boolean hasNaN(double[] values) {
    boolean any = false;
    for (double value : values) {
      any |= Double.isNaN(value);
    }
    return any;
  }

  /** An infinity counts as a number beyond all others. */
  private static Enclosure withRoom(double[] values, double room) {
    Enclosure enclosure = Enclosure.exactly(new double[values.length]);
    for (int j = 0; j < values.length; j++) {
      enclosure.values()[j] =
          Double.isInfinite(values[j]) ? Math.copySign(1e100, values[j]) : values[j];
      enclosure.errors()[j] = Math.min(room, Math.ulp((float) values[j]));
    }
    return enclosure;
  }

  /** It has one digit, so that many samples share few notes. */
  private static String note(Violation sought, Sample sample) {
    double distance =
        DistanceGoal.distance(sought.metric(), sought.rtol(), sample.first(), sample.second());
    String seen;
    if (!Double.isFinite(distance)) {
      seen = "an output is infinite or NaN";
    } else if (sought instanceof Violation.Distance) {
      seen =
          "the outputs are about "
              + new BigDecimal(distance, new MathContext(1)).doubleValue()
              + " apart";
    } else {
      seen = sought instanceof Violation.TopOne ? "the classes differ" : "the query is satisfied";
    }
    return ("What was proved holds in real numbers only: run in float32, " + seen)
        + " at an input of the region. Name the arithmetic: float32 to cover its rounding, or real"
        + " to leave that aside.";
  }
}
