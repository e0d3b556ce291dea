package org.hexagondiff.bound.forward;

import java.util.function.BooleanSupplier;
import org.hexagondiff.bound.op.Layout;
import org.hexagondiff.bound.op.PassState;
import org.hexagondiff.bound.rows.Workers;
import org.hexagondiff.bound.stage.ActivationBounds;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.bound.stage.StageBounds;
import org.hexagondiff.kernel.linearize.Gbounds;

/**
 * Finds gbounds by carrying every tensor forward as {@link AffineForms}. All neurons of a layer
 * share that work, where rows would each repeat it.
 */
public final class ForwardPass implements Workers.Job {

  private final PassState state;
  private final Schedule schedule;
  private final Workers workers;
  private final BooleanSupplier stop;
  private final AffineForms[] stores;
  private final FormWriter writer;
  private final Wanted wanted;
  private final InputSymbols inputs;
  private final LayerForms layerForms;
  private final Sides sides;
  private TileFiller[] fillers = new TileFiller[0];
  private int nextStage;
  private boolean persists;
  private boolean parted;

  public ForwardPass(PassState state, Schedule schedule, Workers workers, BooleanSupplier stop) {
    this.state = state;
    this.schedule = schedule;
    this.workers = workers;
    this.stop = stop;
    Layout layout = state.layout;
    int cells = 0;
    for (Cells each : schedule.cells) {
      cells = Math.max(cells, each.count);
    }
    stores = new AffineForms[schedule.stores];
    for (int store = 0; store < stores.length; store++) {
      stores[store] = new AffineForms(schedule.longest(store), cells, schedule.cells[0]);
    }
    writer = new FormWriter(state, schedule, stores);
    wanted = new Wanted(layout.widest);
    inputs = new InputSymbols(layout.sizes[0]);
    layerForms = new LayerForms(state, schedule, writer, wanted, inputs);
    sides = new Sides(layout.widest, inputs, layout.gamma);
  }

  /**
   * Starts a pass whose coefficients take at most about so many bytes.
   *
   * @param persists whether it starts afresh after a tensor that does not fit, or else gives up
   */
  public void start(long bytes, boolean persists) {
    this.persists = persists;
    writer.combination.startPass(Math.min(bytes / Double.BYTES / stores.length, 1 << 28));
    nextStage = 0;
    parted = false;
  }

  /** Roughly the multiplications made so far. */
  public long work() {
    return writer.combination.work();
  }

  /** Whether the forms have lost what the networks have in common, somewhere in this pass. */
  public boolean hasParted() {
    return parted;
  }

  /**
   * Narrows a stage's gbounds. The stages of a pass come in order, but some may be left out.
   *
   * @param root whether the stage may choose its betas
   */
  public void narrow(StageBounds bounds, boolean root) {
    Stage stage = bounds.stage;
    wanted.mark(bounds, bounds instanceof ActivationBounds a && !schedule.carried[a.xTensor]);
    for (; nextStage <= stage.index; nextStage++) {
      for (int tensor : schedule.steps[nextStage]) {
        wanted.turnTo(nextStage == stage.index ? schedule.gates[tensor] : Schedule.Gate.OPEN);
        carry(tensor);
      }
    }
    if (hasGivenUp()) {
      return;
    }
    Gbounds g = bounds.gbounds;
    AffineForms x = writer.forms(stage.xInput);
    for (int slot = 0; slot < stage.xSize; slot++) {
      Sides.narrow(x, slot, g.lx, g.ux, slot);
    }
    if (stage.isTwin()) {
      AffineForms y = writer.forms(stage.yInput);
      for (int neuron = 0; neuron < stage.ySlot.length; neuron++) {
        Sides.narrow(y, neuron, g.ly, g.uy, stage.ySlot[neuron]);
      }
      sides.differences(bounds, x, y, writer.combination.batchCount(), root && stage.kinked);
    }
  }

  /** Adds each input's share of the widths of the last stage's unstable neurons. */
  public void addShares(StageBounds bounds, double[] shares) {
    Stage stage = bounds.stage;
    Gbounds g = bounds.gbounds;
    for (int slot = hasGivenUp() ? stage.slots : 0; slot < stage.slots; slot++) {
      // Each counts as much as the rows of its two sides would.
      if (bounds.xUnstable(slot)) {
        inputs.addShares(writer.forms(stage.xInput), slot, 4 / (g.ux[slot] - g.lx[slot]), shares);
      } else if (bounds.yUnstable(slot)) {
        double weight = 4 / (g.uy[slot] - g.ly[slot]);
        inputs.addShares(writer.forms(stage.yInput), stage.yNeuron[slot], weight, shares);
      }
    }
  }

  /** Whether rows would clearly narrow the range of a slot of the last stage. */
  public boolean hasLooseRange(Stage stage, int slot, boolean second) {
    return second
        ? sides.isLoose(writer.forms(stage.yInput), stage.yNeuron[slot])
        : sides.isLoose(writer.forms(stage.xInput), slot);
  }

  public boolean hasLooseDifference(int slot) {
    return sides.looseDifferences[slot];
  }

  /** Once it has, the stores hold nothing that belongs to later stages. */
  private boolean hasGivenUp() {
    return (parted && !persists) || stop.getAsBoolean();
  }

  private void carry(int tensor) {
    if (hasGivenUp() || write(tensor)) {
      return;
    }
    parted = true;
    if (!persists) {
      return;
    }
    // An activation's range is as narrow as its stage, so starting afresh there loses the least.
    if (layerForms.hasNarrowRange) {
      renew(tensor);
    } else {
      for (int input : state.layout.inputs[tensor]) {
        renew(input);
      }
      write(tensor);
    }
  }

  private boolean write(int tensor) {
    long before = writer.combination.work();
    layerForms.write(tensor);
    parted |= layerForms.parted;
    return fill(before);
  }

  private void renew(int tensor) {
    long before = writer.combination.work();
    layerForms.renew(tensor);
    fill(before);
  }

  /** Computes what was written down last. If that does not fit, the tensor is just its ranges. */
  private boolean fill(long workBefore) {
    Combination combination = writer.combination;
    AffineForms out = writer.out;
    if (!combination.fits()) {
      for (int neuron = 0; neuron < out.cells.of.length; neuron++) {
        writer.skip(neuron);
      }
      return false;
    }
    if (combination.length() > 0) {
      out.makeRoom(combination.length(), combination.room());
      hire();
      workers.run(this, out.cells.count, workers.membersFor(combination.work() - workBefore));
    }
    return true;
  }

  private void hire() {
    if (fillers.length < workers.size()) {
      fillers = new TileFiller[workers.size()];
      for (int k = 0; k < fillers.length; k++) {
        fillers[k] =
            new TileFiller(writer.combination, stores, state.layout.widest, state.layout.gamma);
      }
    }
  }

  @Override
  public void run(int member, int cell) {
    fillers[member].fill(
        writer.out, cell, layerForms.matrix, layerForms.perColumn, Integer.MAX_VALUE);
  }
}
