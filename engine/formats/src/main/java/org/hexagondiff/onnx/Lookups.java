package org.hexagondiff.onnx;

import java.util.Collections;
import java.util.HashSet;
import java.util.Set;

/**
 * Tells where a sample's integers first meet the model's weights. From there on, tensors stay in
 * the graph although they are constant: folding them would run the whole model while it is read.
 * Masks and positions meet no weights, so they are folded as those of a fixed input are.
 */
final class Lookups {
  private static final Set<String> WEIGHING = Set.of("DequantizeLinear", "MatMul", "Gemm", "Conv");

  /** The constants that depend on the sample's values. */
  private final Set<String> sampled;

  Lookups(Set<String> inputs) {
    sampled = new HashSet<>(inputs);
  }

  /** Notes a step, and returns whether a float that it makes should stay in the graph. */
  boolean weighs(Step step) {
    String kind = step.kind();
    if (sampled.isEmpty()
        || kind.equals("Shape")
        || kind.equals("Size")
        || Collections.disjoint(step.inputs(), sampled)) {
      return false;
    }
    sampled.addAll(step.outputs());
    boolean looksUp = kind.contains("Gather") && !sampled.contains(step.inputs().get(0));
    return looksUp || WEIGHING.contains(kind) || kind.endsWith("EmbedLayerNormalization");
  }
}
