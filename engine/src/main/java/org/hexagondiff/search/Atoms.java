package org.hexagondiff.search;

import java.util.Arrays;
import java.util.List;
import org.eclipse.collections.api.list.primitive.MutableIntList;
import org.eclipse.collections.impl.list.mutable.primitive.IntArrayList;
import org.hexagondiff.bound.Workspace;
import org.hexagondiff.bound.optimise.Tuning;
import org.hexagondiff.bound.rows.Objective;
import org.hexagondiff.bound.stage.Snapshot;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.search.property.Goal;
import org.jspecify.annotations.Nullable;

/**
 * The bounds on a goal's atoms in the subproblem at hand, and the blocks of rows that lower them.
 */
final class Atoms {
  /** The atoms that can still help to refute the violation, and those among them to work on. */
  final MutableIntList open = new IntArrayList();

  final MutableIntList critical = new IntArrayList();

  private final MutableIntList scratch = new IntArrayList();
  private final Workspace workspace;
  private final Objective[] block;
  private final double[] blockBounds;
  private final int[] blockAtoms;
  private int blockSize;
  private Goal goal = Goal.anyOf(List.of());
  private double[] bounds = new double[0];

  Atoms(Workspace workspace) {
    this.workspace = workspace;
    block = new Objective[workspace.block()];
    blockBounds = new double[block.length];
    blockAtoms = new int[block.length];
  }

  /** Opens every atom of a goal. */
  void start(Goal fresh) {
    reset(fresh, Double.POSITIVE_INFINITY);
    for (int atom = 0; atom < fresh.atoms().size(); atom++) {
      open.add(atom);
    }
  }

  void start(ParentBounds parent) {
    reset(parent.goal(), Double.NEGATIVE_INFINITY);
    for (int k = 0; k < parent.open().length; k++) {
      open.add(parent.open()[k]);
      bounds[parent.open()[k]] = parent.bounds()[k];
    }
  }

  private void reset(Goal next, double bound) {
    goal = next;
    if (bounds.length < next.atoms().size()) {
      bounds = new double[next.atoms().size()];
    }
    Arrays.fill(bounds, 0, next.atoms().size(), bound);
    open.clear();
    blockSize = 0;
  }

  /** Keeps only the violations that need an atom, or only those that do without it. */
  void narrow(int atom, boolean pursued) {
    scratch.clear();
    if (pursued) {
      goal.condition().alternative(atom, bounds, -Double.MAX_VALUE, scratch);
    } else {
      scratch.addAll(open);
      scratch.remove(atom);
    }
    double[] known = bounds();
    reset(goal, Double.NEGATIVE_INFINITY);
    open.addAll(scratch);
    open.forEach(kept -> bounds[kept] = known[kept]);
  }

  Goal goal() {
    return goal;
  }

  /** A copy of every atom's bound. */
  double[] bounds() {
    return Arrays.copyOf(bounds, goal.atoms().size());
  }

  double bound(int atom) {
    return bounds[atom];
  }

  /** The bound on the violation. */
  double bound() {
    return goal.condition().bound(bounds);
  }

  /**
   * Lowers the bounds of the block of {@code atoms} that starts at {@code from}, by the cheap pass.
   */
  void boundBlock(MutableIntList atoms, int from) {
    load(atoms, from);
    workspace.objectives.bound(block, blockSize, blockBounds);
    unload();
  }

  /** The same by gradient steps. */
  void optimiseBlock(
      MutableIntList atoms,
      int from,
      @Nullable Split splits,
      @Nullable Tuning warm,
      int steps,
      double threshold) {
    load(atoms, from);
    workspace.objectives.optimise(block, blockSize, splits, warm, steps, threshold, blockBounds);
    unload();
  }

  private void load(MutableIntList atoms, int from) {
    blockSize = Math.min(block.length, atoms.size() - from);
    for (int row = 0; row < blockSize; row++) {
      blockAtoms[row] = atoms.get(from + row);
      block[row] = goal.atoms().get(blockAtoms[row]);
      blockBounds[row] = bounds[blockAtoms[row]];
    }
  }

  private void unload() {
    for (int row = 0; row < blockSize; row++) {
      bounds[blockAtoms[row]] = blockBounds[row];
    }
  }

  /**
   * Drops the atoms that no longer matter from {@link #open}, and lists the {@link #critical} ones.
   */
  void review(double threshold, boolean expand) {
    open.clear();
    critical.clear();
    goal.condition().open(bounds, threshold, open);
    goal.condition().critical(bounds, threshold, expand, critical);
  }

  /** Where the listed atom with the highest bound attains it. */
  double[] worstPeak(MutableIntList atoms) {
    int worst = atoms.get(0);
    for (int k = 1; k < atoms.size(); k++) {
      worst = bounds[atoms.get(k)] > bounds[worst] ? atoms.get(k) : worst;
    }
    for (int row = 0; row < blockSize; row++) {
      if (blockAtoms[row] == worst) {
        return workspace.objectives.peak(row);
      }
    }
    scratch.clear();
    scratch.add(worst);
    boundBlock(scratch, 0);
    return workspace.objectives.peak(0);
  }

  /** What a child takes over, with all open atoms. */
  ParentBounds saveOpen(Snapshot gbounds) {
    return save(open, gbounds, null);
  }

  /** What a child takes over that pursues only the alternative with this critical atom. */
  ParentBounds saveAlternative(
      int atom, double threshold, Snapshot gbounds, @Nullable Tuning tuning) {
    scratch.clear();
    goal.condition().alternative(atom, bounds, threshold, scratch);
    return save(scratch, gbounds, tuning);
  }

  private ParentBounds save(MutableIntList atoms, Snapshot gbounds, @Nullable Tuning tuning) {
    double[] kept = new double[atoms.size()];
    for (int k = 0; k < kept.length; k++) {
      kept[k] = bounds[atoms.get(k)];
    }
    return new ParentBounds(goal, gbounds, atoms.toArray(), kept, tuning);
  }
}
