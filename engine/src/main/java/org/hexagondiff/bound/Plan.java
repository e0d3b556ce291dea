package org.hexagondiff.bound;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.pair.Twin;
import org.jspecify.annotations.Nullable;

/** What every pass over one pair has in common. Immutable, and shared between threads. */
public final class Plan {
  /** Above this many neurons, a block of the usual height would take too much memory. */
  private static final int HUGE = 1 << 19;

  final Layer[] layers;

  /** Whether the wanted tensors depend on each tensor. */
  final boolean[] needed;

  final List<Stage> stages = new ArrayList<>();

  /** For the last tensor of each stage its index, and {@link Stage#NONE} for the others. */
  final int[] stageEndingAt;

  /** Whether interval arithmetic already gives each tensor's true ranges. */
  final boolean[] exactIntervals;

  final Rounding rounding;
  final int slots;
  final int widest;

  /** The most rows in a block. */
  final int block;

  private final boolean spellsOutRounding;

  /**
   * Plans passes that end at the tensors {@code wanted}.
   *
   * @param modelled how many of the pair's tensors the networks compute; the rest measure them
   * @param float32 whether bounds also cover running the networks in float32
   */
  public Plan(Pair pair, int[] wanted, int modelled, boolean float32) {
    layers = new Layer[pair.nodes().size()];
    @Nullable Twin[] twins = new Twin[layers.length];
    for (Twin twin : pair.twins()) {
      twins[twin.first()] = twin;
      twins[twin.second()] = twin;
    }
    for (int tensor = 0; tensor < layers.length; tensor++) {
      layers[tensor] = pair.layer(tensor);
    }
    needed = ancestors(wanted, twins);
    exactIntervals = findExactIntervals();
    rounding = new Rounding(pair, float32);
    rounding.exempt(modelled);

    Places places = new Places(pair);
    stageEndingAt = new int[layers.length];
    int slotCount = 0;
    int largest = 1;
    long neurons = 0;
    boolean rounds = false;
    for (int tensor = 0; tensor < layers.length; tensor++) {
      Layer layer = layers[tensor];
      Twin twin = twins[tensor];
      stageEndingAt[tensor] = Stage.NONE;
      if (needed[tensor]
          && layer instanceof Layer.Nonlinear
          && (twin == null || twin.second() == tensor)) {
        Stage stage =
            new Stage(
                stages.size(), slotCount, pair, twin == null ? tensor : twin.first(), twin, places);
        stageEndingAt[tensor] = stage.index;
        stages.add(stage);
        slotCount += stage.slots;
        largest = Math.max(largest, stage.slots);
      } else if (layer instanceof Layer.Convolution convolution) {
        int channels =
            Math.max(convolution.window().inputsPerGroup(), convolution.window().outputsPerGroup());
        largest = Math.max(largest, convolution.window().taps() * channels);
      }
      rounds |= layer instanceof Layer.Quantize || layer instanceof Layer.Half;
      largest = Math.max(largest, layer.size());
      neurons += layer.size();
    }
    slots = slotCount;
    widest = largest;
    spellsOutRounding = rounds;
    block = neurons > HUGE ? 8 : 32;
  }

  /** Whether a model quantises or rounds some tensor, so that its function has steps. */
  public boolean spellsOutRounding() {
    return spellsOutRounding;
  }

  /** Whether the sizes of stable neurons matter, because some noise grows with them. */
  boolean needsMagnitudes() {
    return spellsOutRounding || rounding.float32;
  }

  private boolean[] ancestors(int[] wanted, @Nullable Twin[] twins) {
    boolean[] marked = new boolean[layers.length];
    marked[0] = true;
    for (int tensor : wanted) {
      marked[tensor] = true;
    }
    for (int tensor = layers.length - 1; tensor > 0; tensor--) {
      Twin twin = twins[tensor];
      if (twin != null && (marked[twin.first()] || marked[twin.second()])) {
        marked[tensor] = true;
      }
      if (marked[tensor]) {
        for (int input : layers[tensor].inputs()) {
          marked[input] = true;
        }
      }
    }
    return marked;
  }

  /** One affine layer is exact over inputs that vary independently, as scaled or moved ones do. */
  private boolean[] findExactIntervals() {
    boolean[] exact = new boolean[layers.length];
    boolean[] independent = new boolean[layers.length];
    exact[0] = true;
    independent[0] = true;
    for (int tensor = 1; tensor < layers.length; tensor++) {
      Layer layer = layers[tensor];
      if (layer instanceof Layer.Sparse sparse
          && sparse.weights().length <= layers[sparse.input()].size()
          && sparse.weights().length <= sparse.size()) {
        exact[tensor] = exact[sparse.input()];
        independent[tensor] = independent[sparse.input()];
      } else if (layer instanceof Layer.Dense
          || layer instanceof Layer.Convolution
          || layer instanceof Layer.Sparse) {
        exact[tensor] = independent[((Layer.Unary) layer).input()];
      }
    }
    return exact;
  }
}
