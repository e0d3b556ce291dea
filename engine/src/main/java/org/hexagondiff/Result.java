package org.hexagondiff;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.hexagondiff.property.Remarks;
import org.hexagondiff.search.Route;
import org.jspecify.annotations.Nullable;

/** What one call established. Differences are in the property's norm, or else the maximum norm. */
public final class Result {
  /** The subproblems that were left open, if the call was to keep them. */
  final List<Route> open;

  private final Verdict verdict;
  private final @Nullable Reason reason;
  private final @Nullable Outlook outlook;
  private final Progress totals;
  private final List<Difference> outputs;
  private final @Nullable Witness witness;
  private final String kernels;
  private final Remarks remarks;

  Result(
      Verdict verdict,
      @Nullable Reason reason,
      @Nullable Outlook outlook,
      List<Route> open,
      Progress totals,
      List<Difference> outputs,
      @Nullable Witness witness,
      String kernels) {
    this.verdict = verdict;
    this.reason = reason;
    this.outlook = outlook;
    this.open = open;
    this.totals = totals;
    this.outputs = List.copyOf(outputs);
    this.witness = witness;
    this.kernels = kernels;
    remarks = Remarks.NONE;
  }

  /** The same result with its remarks, and with a witness that knows more. */
  Result(Result bare, Remarks remarks, @Nullable Witness witness) {
    verdict = bare.verdict;
    outlook = bare.outlook;
    open = bare.open;
    reason = bare.reason;
    totals = bare.totals;
    outputs = bare.outputs;
    kernels = bare.kernels;
    this.remarks = remarks;
    this.witness = witness;
  }

  /** Returns the verdict. */
  public Verdict verdict() {
    return verdict;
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

  /** Returns the counterexample, or else the input with the largest difference seen. */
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
    return verdict + (reason == null ? "" : " (" + reason.description() + ")") + " " + totals;
  }
}
