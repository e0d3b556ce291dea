package org.hexagondiff.app.ask;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.hexagondiff.Arithmetic;
import org.hexagondiff.InferenceRuntime;
import org.hexagondiff.Outlook;
import org.hexagondiff.Question;
import org.hexagondiff.Reason;
import org.hexagondiff.Remedy;
import org.hexagondiff.Result;
import org.hexagondiff.Verdict;
import org.hexagondiff.app.report.Advice;
import org.hexagondiff.app.report.Claims;
import org.hexagondiff.app.report.Numbers;
import org.hexagondiff.app.report.Words;

/** Turns a search's outlook into the command to try next. */
public final class NextStep {
  private static final BigDecimal MORE = BigDecimal.TEN;
  private static final long MORE_SUBPROBLEMS = 100;
  private static final String[] UNSIZED = {"SPEC", "--ranges", "--along", "--between", "--radii"};

  private final Question question;
  private final Result result;
  private final Flags next;
  private String command;

  private NextStep(Flags flags, Question question, Result result) {
    this.question = question;
    this.result = result;
    next = flags.without("--json", "--report", "--verbose", "--counterexamples");
    command = question instanceof Question.HowFar ? "bound" : "check";
  }

  /** Returns the advice, if the result is open. The subject names the result's region. */
  public static Optional<Advice> after(
      Flags flags, Question question, Result result, String subject, RequestListener listener) {
    boolean holdsElsewhere =
        result.verdict() == Verdict.DIFFERENT
            && result.runtime().isPresent()
            && !result.runtime().get().provedOn().isEmpty();
    if (result.outlook().isEmpty() && !holdsElsewhere) {
      return Optional.empty();
    }
    Outlook outlook =
        holdsElsewhere
            ? new Outlook(false, OptionalDouble.empty(), Optional.empty(), Remedy.NAME_RUNTIME)
            : result.outlook().get();
    NextStep step = new NextStep(flags, question, result);
    String purpose =
        switch (outlook.remedy()) {
          case MORE_TIME -> step.moreTime();
          case SMALLER_REGION ->
              outlook.estimate().isPresent()
                  ? step.regionThatFits(outlook.estimate().get().share())
                  : step.smallerRegion();
          case MORE_MEMORY -> "give Java a larger heap, with -Xmx in HEXAGONDIFF_OPTS";
          case MEASURE -> step.measure();
          case REAL_ARITHMETIC -> step.realArithmetic();
          case NAME_RUNTIME -> step.nameRuntime();
          case NAME_ARITHMETIC -> step.nameArithmetic();
          case GUARD -> Remedy.GUARD.description();
        };
    if (!step.command.equals("check")) {
      step.next.remove("--at-least");
    }
    String command =
        outlook.remedy() == Remedy.GUARD ? "" : listener.spell(step.command, step.next);
    return Optional.of(new Advice(outlook, subject, purpose, command));
  }

  private String moreTime() {
    next.remove("--no-attack", "--no-optimise", "--no-neuron-splits");
    Reason reason = result.reason().orElseThrow();
    if (reason == Reason.SUBPROBLEM_LIMIT) {
      long limit = Math.min(next.count("--max-subproblems", 1), Long.MAX_VALUE / MORE_SUBPROBLEMS);
      next.set("--max-subproblems", Long.toString(MORE_SUBPROBLEMS * limit));
    } else if (reason != Reason.CANCELLED) {
      BigDecimal usual = BigDecimal.valueOf(Question.HowFar.DEFAULT_TIMEOUT.toSeconds());
      BigDecimal longer = next.nonNegative("--timeout").orElse(usual).multiply(MORE).max(usual);
      next.set("--timeout", Numbers.nearest(longer.doubleValue(), 3));
    }
    return "search for longer";
  }

  /** A box that is too large gives way to a shift, and few parameters to less of each. */
  private String regionThatFits(double share) {
    double radius = next.nonNegative("--radius").orElse(BigDecimal.ZERO).doubleValue();
    boolean sized = Arrays.stream(UNSIZED).noneMatch(next::has);
    if (share == 0 || !sized) {
      next.remove(UNSIZED);
      next.remove("--shift", "--scale");
      next.set("--around", next.text("--around").orElse("SAMPLES"));
      next.set("--radius", "0");
      return share == 0
          ? "ask about the samples alone, since no larger region is within reach"
          : "ask about samples alone, or a small --shift of them";
    }
    if (radius > 0) {
      next.remove("--radius", "--scale");
      next.set("--shift", Numbers.nearest(radius, 3));
    }
    for (Extent extent : Extent.values()) {
      double size = next.nonNegative(extent.flag()).orElse(BigDecimal.ZERO).doubleValue();
      if (size > 0) {
        next.set(extent.flag(), Numbers.nearest(size * share, 1));
      }
    }
    return "ask about the largest region that is expected to fit";
  }

  private String smallerRegion() {
    for (Extent extent : Extent.values()) {
      BigDecimal size = next.nonNegative(extent.flag()).orElse(BigDecimal.ZERO);
      if (size.signum() == 0) {
        continue;
      }
      if (question instanceof Question.HowFar) {
        next.set(extent.flag(), Numbers.nearest(size.doubleValue() / MORE.doubleValue(), 3));
        return "ask about a smaller " + Words.of(extent) + ", where bounds are tighter";
      }
      command = "radius";
      next.remove(extent.flag(), "--max-subproblems", "--timeout");
      if (extent != Extent.RADIUS) {
        next.set("--of", Words.of(extent));
      }
      return "find the " + Words.of(extent) + " up to which the property holds";
    }
    if (!(question instanceof Question.HowFar)) {
      return bound() + "; a smaller region is easier to prove";
    }
    if (Arrays.stream(UNSIZED).noneMatch(next::has)) {
      return moreTime();
    }
    // A file's region cannot be shrunk by a flag, so this one command may have a blank to fill in.
    next.remove(UNSIZED);
    next.remove("--max-subproblems");
    next.set("--around", next.text("--around").orElse("SAMPLES"));
    next.set("--scale", "0.01");
    return "ask about a smaller region, or about one of few parameters around your samples";
  }

  private String measure() {
    if (question instanceof Question.HowFar) {
      double ratio = result.bound().orElse(Double.NaN) / result.found().orElse(Double.NaN);
      if (!Double.isFinite(ratio)) {
        return smallerRegion();
      }
      next.set("--gap", Numbers.nearest(ratio, 3));
      return "accept a wider gap";
    }
    return bound()
        + (Claims.limit(question).isPresent() ? ", to choose an epsilon above that" : "");
  }

  private String bound() {
    command = "bound";
    next.remove("--epsilon", "--top-1", "--confidence", "--scores", "--class-axis");
    return "find how far apart the outputs can be";
  }

  private String realArithmetic() {
    if (SearchFlags.arithmetic(next) == Arithmetic.REAL) {
      // The query's own types ask for float32, and a bound takes only its region.
      return bound() + " in real arithmetic";
    }
    next.set("--arithmetic", "real");
    return "leave a float32 runtime's rounding aside";
  }

  private String nameRuntime() {
    List<InferenceRuntime> both = result.runtime().orElseThrow().provedOn();
    if (both.isEmpty()) {
      return smallerRegion();
    }
    next.set("--runtime", Words.of(both.get(0)));
    if (both.get(0) != both.get(1)) {
      next.set("--second-runtime", Words.of(both.get(1)));
    }
    return "ask about one runtime alone, if the model will not run on the other";
  }

  private String nameArithmetic() {
    if (question instanceof Question.HowFar || Claims.limit(question).isPresent()) {
      next.set("--arithmetic", "float32");
      return bound() + " in float32";
    }
    next.set("--arithmetic", "real");
    return "accept the proof in real numbers, whatever float32 does";
  }
}
