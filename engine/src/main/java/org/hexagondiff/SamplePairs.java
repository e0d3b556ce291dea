package org.hexagondiff;

import java.lang.ref.SoftReference;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hexagondiff.graph.Limits;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.model.SampledInputs;
import org.jspecify.annotations.Nullable;

/**
 * Makes a pair of text models for each sample's token ids and masks. The pairs share their weights,
 * and the last few are kept, since a search for a radius asks about one sample many times.
 */
final class SamplePairs {
  private static final int KEPT = Runtime.getRuntime().availableProcessors();

  private final Network first;
  private final Network second;

  /** The second's inputs, in the first's order. */
  private final List<ModelPort> aligned;

  private final BitSet columns;
  private final Map<Map<String, List<Double>>, SoftReference<NetworkPair>> recent =
      new LinkedHashMap<>(16, 0.75f, true);

  SamplePairs(Network first, Network second, List<ModelPort> aligned) {
    this.first = first;
    this.second = second;
    this.aligned = aligned;
    columns = SampledInputs.columns(aligned);
  }

  /** The pair for a region, in which the integers must have one value. */
  NetworkPair at(Region region) {
    double[] input = region.lower(0);
    try {
      for (int box = 0; box < region.boxCount(); box++) {
        if (!agree(input, region.lower(box)) || !agree(input, region.upper(box))) {
          throw cannotVary();
        }
      }
      Map<String, List<Double>> values = SampledInputs.values(first.model.inputs(), input);
      NetworkPair pair = known(values);
      if (pair == null) {
        Network theirs = second.holding(SampledInputs.values(aligned, input));
        pair = NetworkPair.prepare(first, second, first.holding(values), theirs, input);
        keep(values, pair);
      }
      return pair;
    } catch (Refusal | OutOfMemoryError failure) {
      Refusal refusal = failure instanceof Refusal own ? own : Limits.heapTooSmall();
      String which = region.samples > 1 ? "sample " + region.sample + ": " : "";
      throw new InvalidInputException(which + refusal.getMessage(), refusal);
    }
  }

  private synchronized @Nullable NetworkPair known(Map<String, List<Double>> values) {
    SoftReference<NetworkPair> known = recent.get(values);
    return known == null ? null : known.get();
  }

  private synchronized void keep(Map<String, List<Double>> values, NetworkPair pair) {
    recent.put(values, new SoftReference<>(pair));
    if (recent.size() > KEPT) {
      recent.remove(recent.keySet().iterator().next());
    }
  }

  /** Whether two inputs have the same integers. */
  boolean agree(double[] one, double[] other) {
    return columns.stream().allMatch(i -> one[i] == other[i]);
  }

  Refusal cannotVary() {
    return new Refusal(
        SampledInputs.first(first.model.inputs())
            + ", so it cannot vary within a region; give it in samples, or hold it constant",
        Refusal.Needs.FIXED_INPUT);
  }
}
