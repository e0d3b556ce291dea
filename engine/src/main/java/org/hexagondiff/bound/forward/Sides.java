package org.hexagondiff.bound.forward;

import static org.hexagondiff.kernel.symbol.Symbols.BATCH;

import java.util.Arrays;
import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.rows.Rounding;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.bound.stage.StageBounds;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.hexagondiff.kernel.simd.Slack;

/** Reads the sides of a stage's hexagons off the forms of its two tensors. */
final class Sides {
  /** A range gets rows if gaps make this share of it. They narrow that part by about a third. */
  private static final double LOOSE_RANGE = 0.5;

  /** The same for the size of a difference, which is what the planes' gaps grow with. */
  private static final double LOOSE_DIFFERENCE = 0.6;

  /** Whether each slot's difference is loose, as of the last stage. */
  final boolean[] looseDifferences;

  private final InputSymbols inputs;
  private final double gamma;

  /** For each batch of symbols, one more than where x's strip on it starts, or else 0. */
  private int[] xStrips = new int[0];

  /** The sides that {@link #difference} found last. */
  private double lower;

  private double upper;

  /** The part of its radius that is due to the inputs. */
  private double onInputs;

  Sides(int widest, InputSymbols inputs, double gamma) {
    looseDifferences = new boolean[widest];
    this.inputs = inputs;
    this.gamma = gamma;
  }

  /** Narrows one range to a neuron's form. A side that is NaN changes nothing. */
  static void narrow(AffineForms forms, int neuron, double[] lower, double[] upper, int slot) {
    double centre = forms.centre[neuron];
    double reach = forms.radius[neuron] + forms.remainder[neuron];
    reach += Slack.SHORT * (reach + Math.abs(centre)) + Rounding.TINY;
    lower[slot] = centre - reach > lower[slot] ? centre - reach : lower[slot];
    upper[slot] = centre + reach < upper[slot] ? centre + reach : upper[slot];
  }

  boolean isLoose(AffineForms forms, int neuron) {
    double exact = 0;
    int cell = forms.cells.of[neuron];
    int end = forms.varies(neuron) ? forms.firstTile[cell + 1] : 0;
    for (int tile = forms.firstTile[cell]; tile < end; tile++) {
      if (inputs.holds(forms.batches.get(tile))) {
        exact += forms.norm(forms.at(cell, tile) + forms.strip[neuron]);
      }
    }
    return !(exact >= (1 - LOOSE_RANGE) * (forms.radius[neuron] + forms.remainder[neuron]));
  }

  /**
   * Narrows the differences of the unstable slots.
   *
   * @param choosesBetas whether a slot may take the ratio of its widths for beta
   */
  void differences(
      StageBounds bounds, AffineForms x, AffineForms y, int batches, boolean choosesBetas) {
    if (xStrips.length < batches) {
      xStrips = Arrays.copyOf(xStrips, 2 * batches);
    }
    Stage stage = bounds.stage;
    Gbounds g = bounds.gbounds;
    for (int slot = 0; slot < stage.xSize; slot++) {
      looseDifferences[slot] = false;
      if (!bounds.needsDifference(slot)) {
        continue;
      }
      bounds.startMeasuring(slot);
      difference(x, slot, y, stage.yNeuron[slot], g.beta[slot]);
      g.ld[slot] = lower > g.ld[slot] ? lower : g.ld[slot];
      g.ud[slot] = upper < g.ud[slot] ? upper : g.ud[slot];
      double gaps = 0.5 * (upper - lower) - onInputs;
      looseDifferences[slot] = !(gaps <= LOOSE_DIFFERENCE * Range.magnitude(lower, upper));
      double ratio = choosesBetas ? bounds.promisingRatio(slot) : Double.NaN;
      if (ratio > 0) {
        difference(x, slot, y, stage.yNeuron[slot], ratio);
        bounds.offerRatio(slot, ratio, lower, upper);
      }
    }
  }

  private void difference(AffineForms x, int xNeuron, AffineForms y, int yNeuron, double beta) {
    double radius = distance(x, xNeuron, y, yNeuron, beta);
    double centre = y.centre[yNeuron] - beta * x.centre[xNeuron];
    double reach = radius + y.remainder[yNeuron] + beta * x.remainder[xNeuron];
    reach +=
        gamma * reach + Slack.SHORT * (y.size(yNeuron) + beta * x.size(xNeuron)) + Rounding.TINY;
    lower = centre - reach;
    upper = centre + reach;
  }

  /** The sum of the sizes of the coefficients of {@code y - beta * x}. */
  private double distance(AffineForms x, int xNeuron, AffineForms y, int yNeuron, double beta) {
    onInputs = 0;
    if (!x.varies(xNeuron) || !y.varies(yNeuron)) {
      return y.radius[yNeuron] + beta * x.radius[xNeuron];
    }
    int xCell = x.cells.of[xNeuron];
    int yCell = y.cells.of[yNeuron];
    for (int tile = x.firstTile[xCell]; tile < x.firstTile[xCell + 1]; tile++) {
      xStrips[x.batches.get(tile)] = x.at(xCell, tile) + x.strip[xNeuron] + 1;
    }
    double sum = 0;
    for (int tile = y.firstTile[yCell]; tile < y.firstTile[yCell + 1]; tile++) {
      int batch = y.batches.get(tile);
      int at = y.at(yCell, tile) + y.strip[yNeuron];
      double part = xStrips[batch] == 0 ? y.norm(at) : distance(x, xStrips[batch] - 1, at, y, beta);
      sum += part;
      onInputs += inputs.holds(batch) ? part : 0;
      xStrips[batch] = 0;
    }
    for (int tile = x.firstTile[xCell]; tile < x.firstTile[xCell + 1]; tile++) {
      int batch = x.batches.get(tile);
      sum += xStrips[batch] == 0 ? 0 : beta * x.norm(xStrips[batch] - 1);
      xStrips[batch] = 0;
    }
    return sum;
  }

  private static double distance(AffineForms x, int xAt, int yAt, AffineForms y, double beta) {
    double sum = 0;
    for (int lane = 0; lane < BATCH; lane++) {
      sum += Math.abs(y.data[yAt + lane] - beta * x.data[xAt + lane]);
    }
    return sum;
  }
}
