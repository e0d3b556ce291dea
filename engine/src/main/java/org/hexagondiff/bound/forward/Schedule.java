package org.hexagondiff.bound.forward;

import java.util.Arrays;
import org.eclipse.collections.api.list.primitive.MutableIntList;
import org.eclipse.collections.impl.list.mutable.primitive.IntArrayList;
import org.hexagondiff.bound.op.Layout;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.pair.Twin;

/**
 * When the forward pass carries each tensor, and where it keeps it. A tensor waits for the first
 * stage that needs it, because intervals have by then shown most of its dead neurons.
 */
public final class Schedule {
  /** The neurons of a tensor that matter: all, or those that one side of its stage wants. */
  enum Gate {
    OPEN,
    FIRST,
    SECOND
  }

  final Cells[] cells;

  /** For each stage, the tensors to carry before it, in order. */
  final int[][] steps;

  final Gate[] gates;
  final boolean[] carried;

  /** For each tensor, which of the {@link #stores} holds its forms until their last use. */
  final int[] store;

  final int stores;

  private final Layout layout;

  public Schedule(Layout layout) {
    this.layout = layout;
    int tensors = layout.sizes.length;
    cells = Grouping.of(layout.pair);
    carried = new boolean[tensors];
    steps = new int[layout.stages.size()][];
    for (Stage stage : layout.stages) {
      steps[stage.index] = pending(stage);
    }
    gates = gates();
    store = new int[tensors];
    stores = assignStores();
  }

  private static int[] operands(Stage stage) {
    return stage.isTwin() ? new int[] {stage.xInput, stage.yInput} : new int[] {stage.xInput};
  }

  /** The size of the largest tensor that a store holds. */
  int longest(int which) {
    int longest = 0;
    for (int tensor = 0; tensor < store.length; tensor++) {
      if (carried[tensor] && store[tensor] == which) {
        longest = Math.max(longest, layout.sizes[tensor]);
      }
    }
    return longest;
  }

  /** A second twin also reads the inputs of the first, whose symbols it shares. */
  private int[] reads(int tensor) {
    MutableIntList reads = IntArrayList.newListWith(layout.inputs[tensor].clone());
    Twin twin = layout.twin(tensor);
    if (twin != null && twin.second() == tensor) {
      reads.addAll(layout.inputs[twin.first()]);
    }
    return reads.toArray();
  }

  /** Twins go together, so that the second directly follows the first. */
  private int[] pending(Stage stage) {
    MutableIntList found = new IntArrayList();
    note(operands(stage), found);
    for (int k = 0; k < found.size(); k++) {
      note(reads(found.get(k)), found);
    }
    return found.toSortedArray();
  }

  private void note(int[] tensors, MutableIntList found) {
    for (int tensor : tensors) {
      Twin twin = layout.twin(tensor);
      int end = twin == null ? tensor : twin.second();
      for (int own = twin == null ? tensor : twin.first(); own <= end && !carried[own]; own++) {
        carried[own] = true;
        found.add(own);
      }
    }
  }

  /** A tensor that only one activation reads, directly or through sums, need not be whole. */
  private Gate[] gates() {
    int tensors = carried.length;
    int[] readers = new int[tensors];
    for (int tensor = 0; tensor < tensors; tensor++) {
      for (int input : layout.inputs[tensor]) {
        readers[input] += layout.sizes[tensor] > 0 ? 1 : 0;
      }
    }
    Gate[] found = new Gate[tensors];
    Arrays.fill(found, Gate.OPEN);
    for (Stage stage : layout.stages) {
      found[stage.xInput] = readers[stage.xInput] == 1 ? Gate.FIRST : Gate.OPEN;
      if (stage.isTwin()) {
        found[stage.yInput] = readers[stage.yInput] == 1 ? Gate.SECOND : Gate.OPEN;
      }
    }
    for (int tensor = tensors - 1; tensor > 0; tensor--) {
      if (found[tensor] != Gate.OPEN && layout.pair.layer(tensor) instanceof Layer.Sum) {
        for (int input : layout.inputs[tensor]) {
          found[input] = readers[input] == 1 ? found[tensor] : Gate.OPEN;
        }
      }
    }
    return found;
  }

  private int assignStores() {
    int[] uses = new int[carried.length];
    for (Stage stage : layout.stages) {
      for (int tensor : steps[stage.index]) {
        count(reads(tensor), uses);
      }
      count(operands(stage), uses);
    }
    MutableIntList free = new IntArrayList();
    int made = 0;
    for (Stage stage : layout.stages) {
      for (int tensor : steps[stage.index]) {
        store[tensor] = free.isEmpty() ? made++ : free.removeAtIndex(free.size() - 1);
        release(reads(tensor), uses, free);
      }
      release(operands(stage), uses, free);
    }
    return made;
  }

  static void count(int[] tensors, int[] uses) {
    for (int tensor : tensors) {
      uses[tensor]++;
    }
  }

  private void release(int[] tensors, int[] uses, MutableIntList free) {
    for (int tensor : tensors) {
      if (--uses[tensor] == 0) {
        free.add(store[tensor]);
      }
    }
  }
}
