package org.hexagondiff;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.hexagondiff.kernel.Kernels;
import org.hexagondiff.property.Remarks;
import org.hexagondiff.query.Violation;
import org.hexagondiff.runtime.RuntimeModel;
import org.hexagondiff.search.Outcome;
import org.hexagondiff.search.PassCost;
import org.hexagondiff.search.Prospects;
import org.hexagondiff.search.Request;
import org.hexagondiff.search.Route;
import org.hexagondiff.search.attack.Findings;
import org.jspecify.annotations.Nullable;

/** What one call established. Differences are in the property's norm, or else the maximum norm. */
public final class Result implements Cloneable {
  private static final String COUNTEREXAMPLE_NOTE =
      "The counterexample was evaluated: runs in doubles and in float32 all show it, by more than"
          + " they disagree.";

  private static final String POINT_NOTE =
      "The region is one input, which was evaluated: the bound covers runs in doubles and in"
          + " float32, and as much again as they disagree. It is no proof.";

  /** The subproblems that were left open, if the call was to keep them. */
  final List<Route> open;

  Progress totals;

  boolean searchLeftNoBound;

  private Verdict verdict;
  private @Nullable Reason reason;
  private @Nullable Outlook outlook;
  private List<Difference> outputs;
  private @Nullable Witness witness;
  private @Nullable RuntimeFinding runtime;
  private List<Undefined> undefined = List.of();
  private final String kernels = Kernels.name();
  private Remarks remarks;
  private final boolean partial;
  private boolean evaluated;

  Result(
      Request request,
      RuntimeModel runtime,
      Outcome outcome,
      Remarks remarks,
      @Nullable Witness witness) {
    evaluated = outcome.findings().isEvaluated();
    String note = outcome.ending() == Outcome.Ending.REFUTED ? COUNTEREXAMPLE_NOTE : POINT_NOTE;
    this.remarks = evaluated ? remarks.with(note) : remarks;
    this.witness = witness;
    open = outcome.routes();
    partial = request.isPartial();
    verdict =
        switch (outcome.ending()) {
          case PROVED -> Verdict.EQUIVALENT;
          case REFUTED -> Verdict.DIFFERENT;
          default -> Verdict.UNKNOWN;
        };
    reason = outcome.isDecided() ? null : Reason.valueOf(outcome.ending().name());
    outlook = outcome.isDecided() ? null : outlook(outcome, runtime, request);
    Findings findings = outcome.findings();
    List<Difference> each = new ArrayList<>();
    for (int j = 0; j < findings.outputs(); j++) {
      OptionalDouble bound = ifFinite(outcome.outputBounds()[j]);
      each.add(new Difference(Integer.toString(j), ifFinite(findings.found(j)), bound));
    }
    outputs = List.copyOf(each);
    totals =
        Progress.of(
            request.quota(),
            outcome.subproblems(),
            outcome.open(),
            outcome.bound(),
            findings.found());
  }

  private static Outlook outlook(Outcome outcome, RuntimeModel runtime, Request request) {
    Violation violation = request.violation();
    if (outcome.ending() == Outcome.Ending.FLOAT32) {
      return new Outlook(false, OptionalDouble.empty(), Optional.empty(), Remedy.NAME_ARITHMETIC);
    }
    Prospects prospects = outcome.prospects();
    Remedy remedy = prospects.converging() ? Remedy.MORE_TIME : Remedy.SMALLER_REGION;
    PassCost cost = prospects.cost();
    boolean pointTooLarge = cost != null && request.isOnePoint();
    if ((prospects.stuck() || pointTooLarge) && !runtime.isExact()) {
      remedy = Remedy.REAL_ARITHMETIC;
    } else if (pointTooLarge) {
      remedy = outcome.ending() == Outcome.Ending.MEMORY ? Remedy.MORE_MEMORY : Remedy.MORE_TIME;
    } else if (outcome.ending() == Outcome.Ending.NOISE) {
      remedy = Remedy.MEASURE;
    } else if (prospects.stuck()
        && violation instanceof Violation.Distance
        && !violation.measures()) {
      remedy = Remedy.MEASURE;
    }
    return new Outlook(
        prospects.converging(),
        ifFinite(prospects.provedShare()),
        Optional.ofNullable(prospects.overflowing()),
        remedy,
        cost == null
            ? Optional.empty()
            : Optional.of(new Estimate(ifFinite(cost.seconds()), cost.bytes(), cost.share())));
  }

  /** The bound, unless only the outputs' own ranges gave one. */
  OptionalDouble searchedBound() {
    return searchLeftNoBound ? OptionalDouble.empty() : bound();
  }

  /** Adds a note, before the result is handed out. */
  void note(String note) {
    remarks = remarks.with(note);
  }

  /** The result for a runtime whose arithmetic is not known. */
  Result unread() {
    return stopped(Reason.RUNTIME);
  }

  /** The result of the same question for a runtime on which no search began. */
  Result stopped(Reason why) {
    Result copy;
    try {
      copy = (Result) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
    OptionalDouble none = OptionalDouble.empty();
    boolean slow = why != Reason.RUNTIME;
    copy.verdict = Verdict.UNKNOWN;
    copy.reason = why;
    copy.outlook =
        new Outlook(slow, none, Optional.empty(), slow ? Remedy.MORE_TIME : Remedy.NAME_RUNTIME);
    copy.evaluated = false;
    copy.totals = new Progress(0, 0, 0, none, none);
    copy.outputs = outputs.stream().map(each -> new Difference(each.name(), none, none)).toList();
    copy.witness = null;
    copy.undefined = List.of();
    copy.remarks = new Remarks(false, remarks.leftOut(), remarks.notes());
    return copy;
  }

  /**
   * Makes this, the worst of the runtimes' results, the result of them all.
   *
   * @param all whether no runtime was left out
   * @param gap that of a bound, or NaN
   */
  void join(List<Result> each, boolean all, double gap, double seconds) {
    List<Progress> others = new ArrayList<>();
    List<Difference> joined = new ArrayList<>(outputs);
    boolean showsBreach = verdict == Verdict.DIFFERENT || reason == Reason.FLOAT32;
    double largest = found().orElse(-1);
    for (Result other : each) {
      if (other == this) {
        continue;
      }
      others.add(other.totals);
      searchLeftNoBound |= other.searchLeftNoBound;
      if (other.evaluated && !evaluated && verdict != Verdict.DIFFERENT) {
        evaluated = true;
        note(POINT_NOTE);
      }
      for (int j = 0; j < joined.size(); j++) {
        joined.set(j, joined.get(j).or(other.outputs.get(j)));
      }
      if (!showsBreach && other.found().orElse(-1) > largest) {
        largest = other.found().orElse(-1);
        witness = other.witness;
      }
      if (outlook != null && other.verdict != Verdict.EQUIVALENT) {
        // The shares that two runtimes have proved need not overlap.
        outlook = withShare(outlook, OptionalDouble.empty());
      }
    }
    if (!all) {
      joined.replaceAll(own -> new Difference(own.name(), own.found(), OptionalDouble.empty()));
      outlook = outlook == null ? null : withShare(outlook, OptionalDouble.empty());
    }
    outputs = List.copyOf(joined);
    totals = totals.after(others, all, seconds);
    if (reason != Reason.FLOAT32 && bound().orElse(Double.NaN) <= (1 + gap) * largest) {
      verdict = Verdict.EQUIVALENT;
      reason = null;
      outlook = null;
    }
  }

  private static Outlook withShare(Outlook outlook, OptionalDouble share) {
    return new Outlook(
        outlook.moreTimeHelps(),
        share,
        outlook.overflowing(),
        outlook.remedy(),
        outlook.estimate());
  }

  /** Names the runtime that the result is owed to, before the result is handed out. */
  void attribute(RuntimeFinding finding, String note) {
    runtime = finding;
    note(note);
    if (outlook != null
        && outlook.remedy() == Remedy.SMALLER_REGION
        && !finding.provedOn().isEmpty()) {
      outlook =
          new Outlook(false, outlook.provedShare(), outlook.overflowing(), Remedy.NAME_RUNTIME);
    }
  }

  /** Names the nodes that leave the finite numbers, before the result is handed out. */
  void attribute(List<Undefined> nodes) {
    undefined = List.copyOf(nodes);
    for (Undefined node : nodes) {
      note("In a run, " + node.description() + ".");
      outlook = new Outlook(false, OptionalDouble.empty(), Optional.of(node.node()), Remedy.GUARD);
    }
  }

  /** Returns where each model gave NaN or an infinity, if a run shows why there is no bound. */
  public List<Undefined> undefined() {
    return undefined;
  }

  /** Returns the runtime that the answer is owed to, where the networks' runtimes disagree. */
  public Optional<RuntimeFinding> runtime() {
    return Optional.ofNullable(runtime);
  }

  static OptionalDouble ifFinite(double value) {
    return Double.isFinite(value) ? OptionalDouble.of(value) : OptionalDouble.empty();
  }

  /** Returns the verdict. */
  public Verdict verdict() {
    return verdict;
  }

  /** Returns whether the call was about a {@link Part}, and so left out some of the region. */
  public boolean partial() {
    return partial;
  }

  /**
   * Returns whether the answer rests on runs in doubles and in float32, and not on rigorous limits.
   * Only a counterexample can, or the verdict and bound on a region of one point.
   */
  public boolean evaluated() {
    return evaluated;
  }

  /** Returns why the verdict is unknown, and nothing for the other verdicts. */
  public Optional<Reason> reason() {
    return Optional.ofNullable(reason);
  }

  /** Returns what an unknown verdict leaves to go on, and nothing for the other verdicts. */
  public Optional<Outlook> outlook() {
    return Optional.ofNullable(outlook);
  }

  /** Returns the proven limit of the difference over the whole region, whatever the verdict. */
  public OptionalDouble bound() {
    return totals.bound();
  }

  /** Returns the largest difference seen, if any input was tried. */
  public OptionalDouble found() {
    return totals.found();
  }

  /** Returns the difference of each output by itself. */
  public List<Difference> outputs() {
    return outputs;
  }

  /** Returns the input that violates the property, exactly when the verdict is different. */
  public Optional<Witness> counterexample() {
    return verdict == Verdict.DIFFERENT ? worst() : Optional.empty();
  }

  /**
   * Returns the counterexample, or else the input with the largest difference seen. Where {@link
   * Reason#FLOAT32} breaks a property, it is the input that shows that, with its float32 outputs.
   */
  public Optional<Witness> worst() {
    return Optional.ofNullable(witness);
  }

  /** Returns whole sentences on what the verdict does and does not cover. Show them with it. */
  public List<String> notes() {
    return remarks.notes();
  }

  /**
   * Returns whether the property holds only because its premise is proved never to be met: the
   * first network is nowhere as confident as was asked, or a query contradicts itself.
   */
  public boolean vacuous() {
    return remarks.vacuous();
  }

  /** Returns the names of the models' outputs that the verdict says nothing about. */
  public List<String> leftOut() {
    return remarks.leftOut();
  }

  /** Returns how many subproblems were bounded, the roots included. */
  public long subproblems() {
    return totals.subproblems();
  }

  /** Returns how long the call took. */
  public double seconds() {
    return totals.seconds();
  }

  /** Returns which kernels ran, such as {@code vector-512} or {@code scalar}. */
  public String kernels() {
    return kernels;
  }

  @Override
  public String toString() {
    String why = reason == null ? "" : " (" + reason.description() + ")";
    return verdict + why + (partial ? " in a part " : " ") + totals;
  }
}
