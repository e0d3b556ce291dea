package org.hexagondiff.search;

import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Limits;
import org.hexagondiff.graph.Prefix;
import org.hexagondiff.pair.Matcher;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.runtime.RuntimeModel;
import org.hexagondiff.search.schedule.Idle;
import org.hexagondiff.search.sweep.SweepMemory;
import org.jspecify.annotations.Nullable;

/** Two graphs on one runtime. Their matching and plans are made when a strategy asks, and kept. */
final class GraphPair {
  private static final long POLL_NANOS = 2_000_000;

  final Graph first;
  final Graph second;
  final RuntimeModel runtime;
  final Attacks attacks;
  final Idle<SweepMemory> sweeps = new Idle<>();

  /** The networks alone, if the graphs begin with a region's layers. */
  private final @Nullable GraphPair networks;

  private final Map<Target.Kind, Target> targets = new EnumMap<>(Target.Kind.class);
  private final ReentrantLock lock = new ReentrantLock();
  private volatile @Nullable Pair pair;

  GraphPair(Graph first, Graph second, RuntimeModel runtime, @Nullable GraphPair networks) {
    this.first = first;
    this.second = second;
    this.runtime = runtime;
    this.networks = networks;
    attacks = new Attacks(first, second);
  }

  boolean isMatched() {
    return pair != null;
  }

  /** Whether the heap may hold a pass, if the networks share all that they can. */
  boolean mayFit() {
    return Math.max(PassCost.bytes(first.nodes()), PassCost.bytes(second.nodes())) < Limits.HEAP;
  }

  /** The matched pair, or null if {@code stop} turns true first. The next call then begins anew. */
  @Nullable Pair matching(BooleanSupplier stop) {
    while (pair == null && !stop.getAsBoolean()) {
      if (!lock.tryLock()) {
        LockSupport.parkNanos(POLL_NANOS);
        continue;
      }
      try {
        pair = pair == null ? match(stop) : pair;
      } finally {
        lock.unlock();
      }
    }
    return pair;
  }

  private @Nullable Pair match(BooleanSupplier stop) {
    Prefix prefix = first.prefix();
    if (networks != null && prefix != null) {
      Pair own = networks.matching(stop);
      return own == null ? null : own.after(prefix);
    }
    // Where equal layers may round differently, they share nothing.
    return Matcher.match(first, second, runtime.isExact(), stop);
  }

  /** The plan for a kind of question, with the working memory that is warm for it. */
  synchronized Target target(Pair matched, Target.Kind kind, double rtol) {
    Target target = targets.get(kind);
    if (target == null || target.rtol != rtol) {
      target = new Target(this, matched, kind, rtol);
      targets.put(kind, target);
    }
    return target;
  }
}
