package org.hexagondiff.bound.forward;

import static org.hexagondiff.kernel.symbol.Symbols.BATCH;

import java.util.Arrays;
import org.hexagondiff.bound.rows.Rounding;

/** The symbols of a trace. Each is {@code max(0, s - z)} for a place z from 0 to 1. */
final class Hinges {
  /** A piece may have so many. Each costs a step whenever a neuron is followed. */
  static final int MOST = 4096;

  /** An area gets about so many, or else its last batch would be much of its cost. */
  private static final int PER_AREA = 4 * BATCH;

  /** The places in rising order, and the symbol of each. */
  private final double[] places = new double[MOST];

  private final int[] symbols = new int[MOST];
  private int count;
  private final Combination combination;

  /**
   * A batch costs as much as all that its hinges reach. So each area of the image fills batches of
   * its own, through all layers, and this is its next symbol.
   */
  private final int[] next = new int[MOST / PER_AREA];

  private int areas;

  /** For each batch, one more than where the followed neuron's strip on it starts, or else 0. */
  private final int[] strips = new int[MOST];

  /** Whether some place found no room. */
  boolean outgrown;

  /** The last neuron that was followed: its knots from 0 to 1, and the last of them. */
  final double[] knots = new double[MOST + 2];

  int last;

  /** At each knot: its value, its slope from there on, and its symbol with its multiple. */
  final double[] values = new double[MOST + 2];

  final double[] slopes = new double[MOST + 2];
  final int[] symbolAt = new int[MOST + 2];
  final double[] multiples = new double[MOST + 2];

  /** The knots of its least and greatest value. */
  int lowest;

  int highest;

  /** At least twice the error of those values and slopes. The remainder is not in it. */
  double error;

  private double remainder;

  Hinges(Combination combination) {
    this.combination = combination;
  }

  /** Starts a piece, which is likely to have as many hinges as the last. */
  void clear() {
    areas = Math.max(1, count / PER_AREA);
    endBatches();
    count = 0;
    outgrown = false;
  }

  /** Keeps later symbols out of the batches so far. */
  void endBatches() {
    Arrays.fill(next, 0);
  }

  /**
   * The symbol for a place. Equal parts of an image turn at the same one.
   *
   * @param where how far along its tensor's slots the neuron lies, from 0 up to 1
   */
  int at(double place, double where) {
    int rank = Arrays.binarySearch(places, 0, count, place);
    if (rank >= 0) {
      return symbols[rank];
    }
    if (count == MOST) {
      outgrown = true;
      return 0;
    }
    rank = -rank - 1;
    System.arraycopy(places, rank, places, rank + 1, count - rank);
    System.arraycopy(symbols, rank, symbols, rank + 1, count++ - rank);
    places[rank] = place;
    int area = (int) (where * areas);
    symbols[rank] = next[area] % BATCH == 0 ? combination.newBatch() : next[area];
    next[area] = symbols[rank] + 1;
    return symbols[rank];
  }

  /** Lists a neuron's knots. Between them it is linear, but for its remainder. */
  void follow(TraceForms tensor, int slot) {
    AffineForms forms = tensor.forms;
    remainder = forms.remainder[slot];
    last = 0;
    lowest = 0;
    highest = 0;
    values[0] = tensor.start.get(slot);
    slopes[0] = tensor.slope.get(slot);
    if (forms.varies(slot)) {
      int cell = forms.cells.of[slot];
      for (int tile = forms.firstTile[cell]; tile < forms.firstTile[cell + 1]; tile++) {
        strips[forms.batches.get(tile)] = forms.at(cell, tile) + forms.strip[slot] + 1;
      }
      for (int k = 0; k < count; k++) {
        int strip = strips[symbols[k] / BATCH];
        double multiple = strip == 0 ? 0 : forms.data[strip - 1 + symbols[k] % BATCH];
        if (multiple != 0) {
          advance(places[k], multiple);
          symbolAt[last] = symbols[k];
        }
      }
      for (int tile = forms.firstTile[cell]; tile < forms.firstTile[cell + 1]; tile++) {
        strips[forms.batches.get(tile)] = 0;
      }
    }
    advance(1, 0);
    double size = Math.abs(values[0]) + Math.abs(slopes[0]) + forms.radius[slot];
    error = Trace.unit(2 * last) * size;
  }

  /** A limit below the followed neuron, which is never NaN. */
  double least() {
    return -above(-values[lowest]);
  }

  double most() {
    return above(values[highest]);
  }

  private double above(double value) {
    double limit = Math.nextUp(value + Math.nextUp(error + remainder));
    return error < Rounding.LARGEST && Double.isFinite(limit) ? limit : Double.POSITIVE_INFINITY;
  }

  private void advance(double place, double multiple) {
    values[last + 1] = values[last] + slopes[last] * (place - knots[last]);
    slopes[last + 1] = slopes[last] + multiple;
    knots[++last] = place;
    multiples[last] = multiple;
    lowest = values[last] < values[lowest] ? last : lowest;
    highest = values[last] > values[highest] ? last : highest;
  }
}
