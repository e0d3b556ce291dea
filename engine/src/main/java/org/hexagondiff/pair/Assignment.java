package org.hexagondiff.pair;

import static org.hexagondiff.pair.Signatures.UNRELATED;

import java.util.Arrays;

/** Gives the channels of one layer distinct partners in another, the nearest pairs first. */
final class Assignment {
  /**
   * The comparisons a round may make. Wider layers compare only channels that sort near each other.
   */
  private static final int COMPARISONS = 1 << 21;

  private static final int LEAST_WINDOW = 64;
  private static final int ROUNDS = 8;

  /**
   * Another channel must be this many times nearer than the one in the same place to displace it.
   */
  private static final double LOYALTY = 4;

  /** Distances below this are rounding, and count as ties. */
  private static final double TIE = 1e-24;

  private final Signatures first;
  private final Signatures second;
  private final int[] partners;
  private final boolean[] taken;

  private Assignment(Signatures first, Signatures second) {
    this.first = first;
    this.second = second;
    partners = new int[first.count()];
    Arrays.fill(partners, -1);
    taken = new boolean[second.count()];
  }

  /** Returns each channel's partner, or -1 where none is related. */
  static int[] of(Signatures first, Signatures second) {
    Assignment assignment = new Assignment(first, second);
    boolean progress = true;
    for (int round = 0; round < ROUNDS && progress; round++) {
      progress = assignment.round(round);
    }
    assignment.fillGaps();
    return assignment.partners;
  }

  /** Every free channel bids for its nearest free one. Returns whether any pair was made. */
  private boolean round(int round) {
    long[] offered = freeChannelsSorted(round);
    int window = Math.min(offered.length, Math.max(LEAST_WINDOW, COMPARISONS / partners.length));
    int[] wishes = new int[partners.length];
    long[] bids = new long[partners.length];
    int count = 0;
    int staying = 0;
    for (int c = 0; c < partners.length; c++) {
      if (partners[c] >= 0 || first.isSilent(c)) {
        continue;
      }
      int rank = Math.abs(Arrays.binarySearch(offered, key(first.coordinate(c, round), c)));
      int from = Math.max(0, Math.min(rank - window / 2, offered.length - window));
      double best = distanceInPlace(c);
      int wish = best < UNRELATED ? c : -1;
      best = wish < 0 ? best : best / LOYALTY - TIE;
      for (int k = from; k < from + window; k++) {
        double distance = first.distance(c, second, (int) offered[k], best);
        if (distance < best) {
          best = distance;
          wish = (int) offered[k];
        }
      }
      if (wish >= 0) {
        wishes[c] = wish;
        bids[count++] = key(best, c);
        staying += wish == c ? 1 : 0;
      }
    }
    if (round == 0 && 2 * staying > count) {
      keepRelatedInPlace();
    }
    Arrays.sort(bids, 0, count);
    for (int k = 0; k < count; k++) {
      int c = (int) bids[k];
      joinIfFree(c, wishes[c]);
    }
    return count > 0;
  }

  /**
   * In a layer that kept its order, a channel that looks nearer from elsewhere is a coincidence.
   */
  private void keepRelatedInPlace() {
    for (int c = 0; c < partners.length; c++) {
      if (distanceInPlace(c) < UNRELATED) {
        joinIfFree(c, c);
      }
    }
  }

  private double distanceInPlace(int channel) {
    return partners.length == taken.length && !taken[channel]
        ? first.distance(channel, second, channel, UNRELATED)
        : UNRELATED;
  }

  /**
   * Where the order was kept on both sides of a run of free channels, it was kept within it too.
   */
  private void fillGaps() {
    int before = -1;
    for (int after = 0; after <= partners.length; after++) {
      int end = after < partners.length ? partners[after] : taken.length;
      if (end < 0) {
        continue;
      }
      int start = before < 0 ? -1 : partners[before];
      if (end - start == after - before) {
        for (int c = before + 1; c < after; c++) {
          joinIfFree(c, start + c - before);
        }
      }
      before = after;
    }
  }

  private void joinIfFree(int channel, int partner) {
    if (partners[channel] < 0 && !taken[partner]) {
      partners[channel] = partner;
      taken[partner] = true;
    }
  }

  private long[] freeChannelsSorted(int coordinate) {
    long[] keys = new long[taken.length];
    int count = 0;
    for (int c = 0; c < taken.length; c++) {
      if (!taken[c] && !second.isSilent(c)) {
        keys[count++] = key(second.coordinate(c, coordinate), c);
      }
    }
    Arrays.sort(keys, 0, count);
    return Arrays.copyOf(keys, count);
  }

  /** Sorts by value and then by channel, which is the key's low half. */
  private static long key(double value, int channel) {
    int bits = Float.floatToIntBits((float) value);
    return (long) (bits < 0 ? bits ^ Integer.MAX_VALUE : bits) << Integer.SIZE | channel;
  }
}
