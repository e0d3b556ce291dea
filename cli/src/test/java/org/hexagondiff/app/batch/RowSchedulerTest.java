package org.hexagondiff.app.batch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;
import org.hexagondiff.Cancellation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class RowSchedulerTest {
  private final Cancellation stop = new Cancellation();

  @Test
  void easyRowsRunSideBySideAndArriveInOrder() throws IOException {
    CyclicBarrier three = new CyclicBarrier(3);
    Fake work =
        new Fake(30, Set.of()) {
          @Override
          public Optional<String> trial(int row, int threads, Cancellation cancellation) {
            try {
              three.await();
            } catch (InterruptedException | BrokenBarrierException e) {
              throw new AssertionError(e);
            }
            return super.trial(row, threads, cancellation);
          }
        };
    new RowScheduler<>(work, 3, stop).run();
    assertEquals(IntStream.range(0, 30).mapToObj(row -> row + " on 1").toList(), work.accepted);
  }

  @Test
  void hardRowsRunAloneInTheirPlace() throws IOException {
    Set<Integer> hard = Set.of(0, 7, 8, 19);
    Fake work = new Fake(20, hard);
    new RowScheduler<>(work, 4, stop).run();
    assertEquals(20, work.accepted.size());
    for (int row = 0; row < 20; row++) {
      assertTrue(work.accepted.get(row).startsWith(row + (hard.contains(row) ? " alone" : " ")));
    }
  }

  @Test
  void aCancellationLeavesAPrefix() throws IOException {
    Fake work =
        new Fake(9, Set.of(2)) {
          @Override
          public Optional<String> alone(int row) {
            stop.cancel();
            return Optional.empty();
          }
        };
    new RowScheduler<>(work, 2, stop).run();
    assertEquals(List.of("0 on 1", "1 on 1"), work.accepted);
  }

  /** A hard row's trial ends only when it is cancelled. */
  private static class Fake implements RowScheduler.Work<String> {
    final List<String> accepted = new ArrayList<>();
    private final int count;
    private final Set<Integer> hard;

    Fake(int count, Set<Integer> hard) {
      this.count = count;
      this.hard = hard;
    }

    @Override
    public int count() {
      return count;
    }

    @Override
    public long trialNanos(int row) {
      return hard.contains(row) ? 0 : Duration.ofMinutes(1).toNanos();
    }

    @Override
    public Optional<String> trial(int row, int threads, Cancellation cancellation) {
      while (hard.contains(row) && !cancellation.isCancelled()) {
        Thread.onSpinWait();
      }
      return hard.contains(row) ? Optional.empty() : Optional.of(row + " on " + threads);
    }

    @Override
    public Optional<String> alone(int row) {
      return Optional.of(row + " alone");
    }

    @Override
    public void accept(int row, String answer) {
      accepted.add(answer);
    }
  }
}
