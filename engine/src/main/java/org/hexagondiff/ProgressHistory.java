package org.hexagondiff;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps an evenly thinned record of a search's progress, and passes each state on. */
final class ProgressHistory implements Consumer<Progress> {
  private static final int MAX_POINTS = 512;

  private final @Nullable Consumer<Progress> next;
  private final List<Progress> points = new ArrayList<>();
  private long seen;
  private long stride = 1;

  ProgressHistory(@Nullable Consumer<Progress> next) {
    this.next = next;
  }

  @Override
  public void accept(Progress progress) {
    if (next != null) {
      next.accept(progress);
    }
    if (seen++ % stride == 0) {
      points.add(progress);
    }
    if (points.size() == MAX_POINTS) {
      for (int i = 0; i < MAX_POINTS / 2; i++) {
        points.set(i, points.get(2 * i));
      }
      points.subList(MAX_POINTS / 2, MAX_POINTS).clear();
      stride *= 2;
    }
  }

  List<Progress> points() {
    return List.copyOf(points);
  }

  List<Progress> endingIn(Result result) {
    points.add(
        new Progress(result.seconds(), result.subproblems(), 0, result.bound(), result.found()));
    return points();
  }
}
