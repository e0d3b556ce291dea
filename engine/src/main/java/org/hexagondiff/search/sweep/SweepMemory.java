package org.hexagondiff.search.sweep;

import java.util.function.BooleanSupplier;
import org.hexagondiff.eval.QuantisedEvaluator;
import org.hexagondiff.search.attack.Attack;
import org.jspecify.annotations.Nullable;

/** What one thread of a sweep works with. It stays warm for the pair's next sample. */
public final class SweepMemory {
  private static final BooleanSupplier IDLE = () -> true;

  final @Nullable QuantisedEvaluator first;
  final @Nullable QuantisedEvaluator second;
  final @Nullable SmoothSide smooth;
  final Attack attack;

  /** The plan that it was made for. */
  private final SweepPlan made;

  private BooleanSupplier stop = IDLE;

  SweepMemory(SweepPlan plan) {
    made = plan;
    first = evaluator(plan.first());
    second = evaluator(plan.second());
    SweepPlan.Side side = plan.smooth();
    smooth =
        side == null ? null : new SmoothSide(side.graph(), side.read(), () -> stop.getAsBoolean());
    attack = new Attack(plan.first().graph(), plan.second().graph());
  }

  private static @Nullable QuantisedEvaluator evaluator(SweepPlan.Side side) {
    return side.quantisers() == null
        ? null
        : new QuantisedEvaluator(side.graph(), side.quantisers().behind());
  }

  /** Whether it serves another plan for the same two graphs. */
  boolean suits(SweepPlan plan) {
    return areAlike(made.first(), plan.first()) && areAlike(made.second(), plan.second());
  }

  /** Which tensors lie behind the input quantisers follows from the wiring. */
  private static boolean areAlike(SweepPlan.Side one, SweepPlan.Side other) {
    return one.read() == other.read() && (one.quantisers() == null) == (other.quantisers() == null);
  }

  void serve(BooleanSupplier runStopped) {
    stop = runStopped;
  }

  /** Lets go of the run. */
  void rest() {
    stop = IDLE;
    attack.rest();
  }
}
