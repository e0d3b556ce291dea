package org.hexagondiff.bound.packed;

import java.util.List;
import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.stage.ActivationBounds;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.pair.Pair;
import org.jspecify.annotations.Nullable;

/**
 * Finds the chains of dense layers and activations that end at a tensor which both networks share.
 */
public final class Links {
  /** Every thread copies a link's weights, so a larger layer is left to the rows in doubles. */
  private static final int MOST_WEIGHTS = 1 << 21;

  private Links() {}

  /**
   * The link of each activation that has one, by the first layer's tensor.
   *
   * @param exact the activations to which no noise is added, in order
   * @param allSlots the slots of all stages
   */
  public static @Nullable Link[] of(
      Pair pair, List<ActivationBounds> exact, Range[] ranges, double gamma, int allSlots) {
    @Nullable Link[] links = new Link[ranges.length];
    for (ActivationBounds bounds : exact) {
      Stage stage = bounds.stage;
      if (allSlots <= Allowance.MOST_TERMS
          && pair.layer(stage.xInput) instanceof Layer.Dense x
          && pair.layer(stage.isTwin() ? stage.yInput : stage.xInput) instanceof Layer.Dense y
          && x.inputSize() <= Allowance.MOST_TERMS
          && (long) Math.max(x.inputSize(), y.inputSize()) * stage.slots <= MOST_WEIGHTS) {
        Link source = links[x.input()];
        boolean shared = x.input() == y.input();
        if (source != null && source.bounds.yTensor != (shared ? Stage.NONE : y.input())) {
          source = null;
        }
        Entry first = new Entry(x, null);
        Entry second = new Entry(y, null);
        if (source == null && !shared) {
          // Only a layer that one network has alone is a front, so a region's layers never are.
          Entry xWidest = Entry.widest(pair, x);
          Entry yWidest = Entry.widest(pair, y);
          first = yWidest.input() == x.input() ? first : xWidest;
          second = xWidest.input() == y.input() ? second : yWidest;
        }
        if (source != null
            || (first.input() == second.input() && keepsItsRange(pair, first.input()))) {
          links[bounds.xTensor] = new Link(bounds, first, second, source, ranges, gamma, allSlots);
        }
      }
    }
    return links;
  }

  /**
   * The link that may {@link Link#enclose} each dense layer. One that starts a chain takes its sums
   * from the layer instead.
   */
  public static @Nullable Link[] byLayer(List<Link> links, int tensors) {
    @Nullable Link[] readers = new Link[tensors];
    for (Link link : links) {
      Stage stage = link.bounds.stage;
      for (int tensor : new int[] {stage.xInput, stage.isTwin() ? stage.yInput : stage.xInput}) {
        readers[tensor] = readers[tensor] == null || link.source == null ? link : readers[tensor];
      }
    }
    return readers;
  }

  /** Any other reader may narrow a tensor's range after a dense layer has taken its centre. */
  private static boolean keepsItsRange(Pair pair, int tensor) {
    for (int reader = tensor + 1; reader < pair.nodes().size(); reader++) {
      Layer layer = pair.layer(reader);
      for (int input : layer.inputs()) {
        if (input == tensor && !(layer instanceof Layer.Affine || layer instanceof Layer.Sum)) {
          return false;
        }
      }
    }
    return true;
  }
}
