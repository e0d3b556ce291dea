package org.hexagondiff.pair;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.LayerParts;
import org.jspecify.annotations.Nullable;

/**
 * What became of the non-linear neurons of a pair.
 *
 * @param shared neurons that both networks compute identically, counted once
 * @param paired pairs of neurons
 * @param unpaired neurons of either network that have no partner
 * @param layers one line for a person on each non-linear layer or twin
 */
public record NeuronCensus(int shared, int paired, int unpaired, List<String> layers) {
  public static NeuronCensus of(Pair pair) {
    boolean[] inFirst = Union.needed(pair.nodes(), pair.first());
    boolean[] inSecond = Union.needed(pair.nodes(), pair.second());
    @Nullable Twin[] twins = pair.twinOfEachTensor();
    int shared = 0;
    int paired = 0;
    int unpaired = 0;
    List<String> lines = new ArrayList<>();
    for (int t = 0; t < twins.length; t++) {
      Layer layer = pair.layer(t);
      if (!LayerParts.of(layer).needsTwin()) {
        continue;
      }
      Twin twin = twins[t];
      String title = layer.title() + " " + name(pair, t);
      if (inFirst[t] && inSecond[t]) {
        shared += layer.size();
        lines.add(title + ": " + layer.size() + " shared");
      } else if (twin == null) {
        unpaired += layer.size();
        lines.add(title + ": " + alone(layer.size(), inFirst[t] ? "first" : "second"));
      } else if (twin.first() == t) {
        int pairs = pairs(twin);
        paired += pairs;
        unpaired += layer.size() + pair.layer(twin.second()).size() - 2 * pairs;
        lines.add(title + " with " + name(pair, twin.second()) + ": " + describe(pair, twin));
      }
    }
    return new NeuronCensus(shared, paired, unpaired, List.copyOf(lines));
  }

  private static String describe(Pair pair, Twin twin) {
    int pairs = pairs(twin);
    int firstAlone = twin.partners().length - pairs;
    int secondAlone = pair.layer(twin.second()).size() - pairs;
    return pairs
        + (keepsOrder(twin) ? " paired" : " paired in another order")
        + (firstAlone > 0 ? ", " + alone(firstAlone, "first") : "")
        + (secondAlone > 0 ? ", " + alone(secondAlone, "second") : "");
  }

  private static String alone(int neurons, String network) {
    return neurons + " unpaired in the " + network;
  }

  private static String name(Pair pair, int tensor) {
    return "'" + pair.nodes().get(tensor).name() + "'";
  }

  private static int pairs(Twin twin) {
    int pairs = 0;
    for (int partner : twin.partners()) {
      pairs += partner >= 0 ? 1 : 0;
    }
    return pairs;
  }

  private static boolean keepsOrder(Twin twin) {
    int last = -1;
    for (int partner : twin.partners()) {
      if (partner >= 0 && partner < last) {
        return false;
      }
      last = Math.max(last, partner);
    }
    return true;
  }
}
