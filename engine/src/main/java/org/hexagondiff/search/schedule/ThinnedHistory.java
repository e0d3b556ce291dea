package org.hexagondiff.search.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps an evenly thinned record of a search's states, and passes each one on. */
public final class ThinnedHistory<T> implements Consumer<T> {
  private static final int MAX_POINTS = 512;

  private final @Nullable Consumer<T> next;
  private final List<T> points = new ArrayList<>();
  private long seen;
  private long stride = 1;

  public ThinnedHistory(@Nullable Consumer<T> next) {
    this.next = next;
  }

  @Override
  public void accept(T state) {
    if (next != null) {
      next.accept(state);
    }
    if (seen++ % stride == 0) {
      points.add(state);
    }
    if (points.size() == MAX_POINTS) {
      for (int i = 0; i < MAX_POINTS / 2; i++) {
        points.set(i, points.get(2 * i));
      }
      points.subList(MAX_POINTS / 2, MAX_POINTS).clear();
      stride *= 2;
    }
  }

  public List<T> endingIn(T last) {
    points.add(last);
    return List.copyOf(points);
  }
}
