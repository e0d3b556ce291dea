package org.hexagondiff.pair;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BooleanSupplier;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.LayerParts;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Rectifier;

/**
 * Fills signatures from seeded random inputs. The region is not known yet, so the samples may be
 * far from it. They therefore run on a stand-in that loses no signal: it does not round, and its
 * ReLUs leak.
 */
final class Sampler {
  private static final Rectifier LEAKING = new Rectifier(1.0 / 64);
  private static final long SEED = 6;

  /** Samples are halved until they take at most so many multiplications, or are the fewest. */
  private static final long MOST_TERMS = 1L << 32;

  private static final int FEWEST = 8;

  private Sampler() {}

  /** The multiplications of one sample. */
  static long terms(Union union) {
    long terms = 0;
    for (Node node : union.nodes()) {
      terms += node.layer().terms();
    }
    return terms;
  }

  /** How many samples to take. A large network's feature maps make up for them in positions. */
  static int samples(Union union) {
    int samples = Signatures.MOST_SAMPLES;
    while (samples > FEWEST && samples * terms(union) > MOST_TERMS) {
      samples /= 2;
    }
    return samples;
  }

  /**
   * Fills the signatures of the non-linear layers that are the map's keys, unless it is stopped.
   *
   * @return each tensor's values on the last sample
   */
  static double[][] fill(Union union, Map<Integer, Signatures> wanted, BooleanSupplier stop) {
    int[] renamed = new int[union.size()];
    Evaluator evaluator = new Evaluator(standIn(union, renamed));
    // A clip on the input nearly always keeps [0, 1], and may cut off everything negative.
    double least = clipsInput(union) ? 0 : -1;
    double[] input = new double[union.layer(0).size()];
    int samples = samples(union);
    Random random = new Random(SEED);
    for (int sample = 0; sample < samples && !stop.getAsBoolean(); sample++) {
      for (int i = 0; i < input.length; i++) {
        input[i] = least + (1 - least) * random.nextFloat();
      }
      evaluator.evaluate(input);
      for (Map.Entry<Integer, Signatures> layer : wanted.entrySet()) {
        // An activation may flatten what it reads, and no one factor tells a product.
        Layer own = union.layer(layer.getKey());
        int read = LayerParts.of(own).activation() == null ? layer.getKey() : own.inputs()[0];
        layer.getValue().record(sample, evaluator.values(renamed[read]));
      }
    }
    for (Signatures signatures : wanted.values()) {
      signatures.finish();
    }
    double[][] last = new double[renamed.length][];
    for (int t = 0; t < last.length; t++) {
      last[t] = evaluator.values(renamed[t]);
    }
    return last;
  }

  private static Graph standIn(Union union, int[] renamed) {
    List<Node> nodes = new ArrayList<>();
    for (int t = 0; t < renamed.length; t++) {
      Layer layer = union.layer(t).rewired(renamed);
      LayerParts parts = LayerParts.of(layer);
      if (parts.role() == LayerParts.Role.ROUNDING) {
        renamed[t] = layer.inputs()[0];
        continue;
      }
      if (Sameness.sameActivation(parts.activation(), Rectifier.RELU)) {
        layer = new Layer.Nonlinear(layer.inputs()[0], layer.size(), LEAKING);
      }
      renamed[t] = nodes.size();
      nodes.add(new Node("", layer));
    }
    return new Graph(nodes, nodes.size() - 1, nodes.size() - 1);
  }

  /** Whether some non-linear layer comes before any dense or convolutional one. */
  private static boolean clipsInput(Union union) {
    boolean[] mixed = new boolean[union.size()];
    for (int t = 1; t < mixed.length; t++) {
      Layer layer = union.layer(t);
      mixed[t] = LayerParts.of(layer).role() == LayerParts.Role.MIXING;
      for (int input : layer.inputs()) {
        mixed[t] |= mixed[input];
      }
      if (!mixed[t] && LayerParts.of(layer).activation() != null) {
        return true;
      }
    }
    return false;
  }
}
