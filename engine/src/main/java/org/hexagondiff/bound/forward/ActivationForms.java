package org.hexagondiff.bound.forward;

import static org.hexagondiff.bound.forward.FormWriter.NO_SYMBOL;
import static org.hexagondiff.bound.rows.Range.magnitude;

import org.hexagondiff.bound.op.PassState;
import org.hexagondiff.bound.stage.ActivationBounds;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.kernel.linearize.Gbounds;

/**
 * Writes the forms of an activation. Each gap becomes a symbol. A second twin is the first plus
 * their difference, so it shares that symbol and needs only a small one of its own.
 */
final class ActivationForms {
  private final PassState state;

  private final FormWriter writer;
  private final Band own = new Band();
  private final Band first = new Band();
  private final Band difference = new Band();

  /** The symbol of each of the first twin's gaps. */
  private final int[] symbols;

  /** The second twin's neurons in the open cell that also read x, and their weights on it. */
  private final int[] coupled;

  private final double[] weightsOnX;
  private int couples;

  ActivationForms(PassState state, FormWriter writer) {
    this.state = state;
    this.writer = writer;
    symbols = new int[state.layout.widest];
    coupled = new int[state.layout.widest];
    weightsOnX = new double[state.layout.widest];
  }

  void write(int tensor) {
    ActivationBounds bounds = state.activationAt[tensor];
    boolean second = tensor == bounds.yTensor;
    boolean promotes = isDue(bounds, second);
    Cells cells = writer.start(tensor, 4);
    writer.noisy = true;
    for (int cell = 0; cell < cells.count; cell++) {
      writeCell(bounds, second, cell, promotes);
      writer.combination.nextCell(false);
    }
  }

  private boolean isDue(ActivationBounds bounds, boolean second) {
    AffineForms from = writer.forms(second ? bounds.stage.yInput : bounds.stage.xInput);
    byte[] shapes = second ? bounds.yShape : bounds.xShape;
    double remainders = 0;
    double sizes = 0;
    double radii = 0;
    for (int neuron = 0; neuron < shapes.length; neuron++) {
      if (shapes[neuron] != ActivationBounds.ZERO) {
        remainders += from.remainder[neuron];
        sizes += Math.abs(from.centre[neuron]);
        radii += from.radius[neuron];
      }
    }
    return FormWriter.isDue(remainders, sizes, radii);
  }

  private void writeCell(ActivationBounds bounds, boolean second, int cell, boolean promotes) {
    Stage stage = bounds.stage;
    Cells cells = writer.out.cells;
    int input = second ? stage.yInput : stage.xInput;
    AffineForms from = writer.forms(input);
    byte[] shapes = second ? bounds.yShape : bounds.xShape;
    couples = 0;
    for (int k = cells.starts[cell]; k < cells.starts[cell + 1]; k++) {
      int neuron = cells.members[k];
      int symbol = NO_SYMBOL;
      double width = state.ranges[input].upper[neuron] - state.ranges[input].lower[neuron];
      if (shapes[neuron] == ActivationBounds.ZERO || !(from.remainder[neuron] < width)) {
        writer.skip(neuron);
      } else if (shapes[neuron] == ActivationBounds.IDENTITY) {
        writer.begin(neuron, 0, 0);
        writer.add(neuron, 1, input, neuron);
      } else {
        symbol = writeRelaxed(bounds, second, neuron);
      }
      if (!second) {
        symbols[neuron] = symbol;
      }
    }
    for (int k = 0; k < couples; k++) {
      writer.add(coupled[k], weightsOnX[k], stage.xInput, stage.ySlot[coupled[k]]);
    }
    for (int k = cells.starts[cell]; promotes && k < cells.starts[cell + 1]; k++) {
      writer.promote(cells.members[k]);
    }
  }

  private int writeRelaxed(ActivationBounds bounds, boolean second, int neuron) {
    Stage stage = bounds.stage;
    int slot = second ? stage.ySlot[neuron] : neuron;
    own.aroundOne(bounds, slot, second);
    if (second && stage.paired(slot) && symbols[slot] != NO_SYMBOL) {
      first.aroundOne(bounds, slot, false);
      difference.aroundDifference(bounds, slot);
      if (difference.gap < Math.max(own.gap, bounds.gbounds.beta[slot] * first.gap)) {
        return writeCoupled(bounds, slot, neuron);
      }
    }
    writer.begin(neuron, own.middle, 0);
    writer.add(neuron, own.onX + own.onY, second ? stage.yInput : stage.xInput, neuron);
    return writer.addGap(neuron, own.gap);
  }

  /** Writes {@code f(y)} as {@code beta * f(x)} plus the difference. */
  private int writeCoupled(ActivationBounds bounds, int slot, int neuron) {
    Gbounds g = bounds.gbounds;
    double beta = g.beta[slot];
    double sizes =
        (beta * Math.abs(first.onX) + Math.abs(difference.onX)) * magnitude(g.lx[slot], g.ux[slot])
            + beta * (Math.abs(first.middle) + first.gap)
            + Math.abs(difference.middle);
    writer.begin(neuron, beta * first.middle + difference.middle, writer.unit * sizes);
    writer.add(neuron, difference.onY, bounds.stage.yInput, neuron);
    coupled[couples] = neuron;
    weightsOnX[couples++] = beta * first.onX + difference.onX;
    writer.combination.fresh(neuron, symbols[slot], beta * first.gap);
    return writer.addGap(neuron, difference.gap);
  }
}
