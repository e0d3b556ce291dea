package org.hexagondiff.bound.forward;

import java.util.Arrays;

/** One array for the coefficients of all the stores of a trace. It grows up to a limit. */
final class Arena {
  private final AffineForms[] stores;
  private final int limit;
  private double[] data = {};

  /** The stretch that each store holds. */
  private final int[] starts;

  private final int[] ends;

  Arena(AffineForms[] stores, int limit) {
    this.stores = stores;
    this.limit = limit;
    starts = new int[stores.length];
    ends = new int[stores.length];
  }

  void clear() {
    Arrays.fill(starts, 0);
    Arrays.fill(ends, 0);
  }

  void release(int store) {
    starts[store] = 0;
    ends[store] = 0;
  }

  /** The most numbers that one more tensor can have. */
  int room() {
    int room = gapAt(0);
    for (int end : ends) {
      room = Math.max(room, gapAt(end));
    }
    return room;
  }

  private int gapAt(int place) {
    int end = limit;
    for (int store = 0; store < stores.length; store++) {
      end = ends[store] > place ? Math.min(end, Math.max(place, starts[store])) : end;
    }
    return end - place;
  }

  /** Moves a store's tiles, whose length is within the {@link #room}, to the first gap for them. */
  void place(int store, int length) {
    int start = gapAt(0) >= length ? 0 : limit;
    for (int end : ends) {
      start = gapAt(end) >= length ? Math.min(start, end) : start;
    }
    starts[store] = start;
    ends[store] = start + length;
    if (data.length < start + length) {
      data = Arrays.copyOf(data, (int) Math.min(limit, 2L * (start + length)));
    }
    for (AffineForms each : stores) {
      each.data = data;
    }
    for (int cell = 0; cell < stores[store].cells.count; cell++) {
      stores[store].start[cell] += start;
    }
  }
}
