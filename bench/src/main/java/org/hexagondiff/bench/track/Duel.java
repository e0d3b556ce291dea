package org.hexagondiff.bench.track;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.LongSupplier;

/** One benchmark, whose two sides run in pairs of forks, one right after the other. */
final class Duel {
  /** Some code whose benchmarks can be run. */
  interface Side {
    Score.Fork fork(String benchmark) throws IOException, InterruptedException;
  }

  private final String benchmark;
  private final Side before;
  private final Side after;
  private final List<Score.Fork> earlier = new ArrayList<>();
  private final List<Score.Fork> later = new ArrayList<>();

  Duel(String benchmark, Side before, Side after) {
    this.benchmark = benchmark;
    this.before = before;
    this.after = after;
  }

  /**
   * Gives each duel so many pairs, and then the undecided ones a pair in turn, for {@code budget}
   * seconds more.
   */
  static List<Change> decide(
      List<Duel> duels, int pairs, double share, double budget, LongSupplier nanoTime)
      throws IOException, InterruptedException {
    for (int pair = 0; pair < pairs; pair++) {
      for (Duel duel : duels) {
        duel.runPair();
      }
    }
    long start = nanoTime.getAsLong();
    Deque<Duel> waiting = new ArrayDeque<>(duels);
    while (!waiting.isEmpty() && nanoTime.getAsLong() - start < budget * 1e9) {
      Duel duel = waiting.remove();
      if (duel.change().ratio().finding(share) == Finding.UNDECIDED) {
        duel.runPair();
        waiting.add(duel);
      }
    }
    return duels.stream().map(Duel::change).toList();
  }

  /**
   * The sides take turns to go first, so that neither always finds the machine as the other left
   * it.
   */
  private void runPair() throws IOException, InterruptedException {
    if (earlier.size() % 2 == 0) {
      earlier.add(before.fork(benchmark));
      later.add(after.fork(benchmark));
    } else {
      later.add(after.fork(benchmark));
      earlier.add(before.fork(benchmark));
    }
  }

  private Change change() {
    return Change.paired(
        new Score(benchmark, List.copyOf(earlier)), new Score(benchmark, List.copyOf(later)));
  }
}
