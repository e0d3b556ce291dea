package org.hexagondiff.blame;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.hexagondiff.blame.Change.Cause;
import org.hexagondiff.blame.Repair.Edit;
import org.hexagondiff.graph.Field;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.LayerParts;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Rectifier;
import org.jspecify.annotations.Nullable;

/** Lists the repairs that might turn the second network into the first. */
final class RepairCandidates {
  /** Numbers this far apart, relative to their size, may not be the same tensor at all. */
  private static final double UNLIKE = 0.2;

  final List<Repair> repairs = new ArrayList<>();

  /** The weights of the second network that have no counterpart. */
  final List<String> unmatched = new ArrayList<>();

  /** A layer's numbers, perhaps with the scalings that follow it folded in. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Numbers(int tensor, Object geometry, double[] weights, double[] bias) {}

  private record Likeness(Numbers first, Numbers second, double distance) {}

  private final Graph second;

  RepairCandidates(Graph first, Graph second) {
    this.second = second;
    listRoundings(first);
    List<Numbers> originals = new ArrayList<>();
    for (Numbers numbers : stored(first)) {
      addWithFolds(numbers, first, originals);
    }
    listWeights(originals, stored(second));
  }

  /** The steps of a rounding, of which float16 has none, or null for another layer. */
  private static double @Nullable [] steps(Layer layer) {
    LayerParts parts = LayerParts.of(layer);
    return parts.role() == LayerParts.Role.ROUNDING ? parts.weights() : null;
  }

  private static boolean isRelu(Layer layer) {
    return Rectifier.RELU.equals(LayerParts.of(layer).activation());
  }

  private void listRoundings(Graph first) {
    BitSet taken = new BitSet();
    for (int t = 0; t < second.nodes().size(); t++) {
      double[] steps = steps(second.layer(t));
      if (steps != null && !takeEqual(first, t, steps, taken)) {
        Cause cause = steps.length == 0 ? Cause.FLOAT16 : Cause.QUANTISER;
        Change change = new Change(cause, second.nodes().get(t).name());
        repairs.add(new Repair(change, t, Edit.UNROUND, new double[0], true));
        for (int clip : cause == Cause.QUANTISER ? clipping(second, t) : List.<Integer>of()) {
          if (isRelu(second.layer(clip))) {
            // Exporters drop a ReLU that a quantiser's range implies, so a clip may be the model's.
            repairs.add(new Repair(change, clip, Edit.UNCLIP, new double[0], false));
          }
        }
      }
    }
  }

  /** Whether the first network has the same rounding, which no other has claimed. */
  private boolean takeEqual(Graph first, int tensor, double[] steps, BitSet taken) {
    for (int t = taken.nextClearBit(0); t < first.nodes().size(); t = taken.nextClearBit(t + 1)) {
      if (first.layer(t).size() == second.layer(tensor).size()
          && Arrays.equals(steps(first.layer(t)), steps)) {
        taken.set(t);
        return true;
      }
    }
    return false;
  }

  /** The layers before a quantiser's rounding that the same node spells out. */
  private static List<Integer> clipping(Graph graph, int rounding) {
    List<Integer> chain = new ArrayList<>();
    String name = graph.nodes().get(rounding).name();
    for (int t = graph.layer(rounding).inputs()[0];
        graph.nodes().get(t).name().equals(name)
            && (isRelu(graph.layer(t))
                || (graph.layer(t) instanceof Layer.Affine affine && !affine.mixes()));
        t = graph.layer(t).inputs()[0]) {
      chain.add(t);
    }
    return chain;
  }

  /** The layers whose numbers are weights from the file, and not a quantiser's limits. */
  private static List<Numbers> stored(Graph graph) {
    BitSet limits = new BitSet();
    for (int t = 0; t < graph.nodes().size(); t++) {
      double[] steps = steps(graph.layer(t));
      if (steps != null && steps.length > 0) {
        clipping(graph, t).forEach(limits::set);
      }
    }
    List<Numbers> stored = new ArrayList<>();
    for (int t = 0; t < graph.nodes().size(); t++) {
      if (graph.layer(t) instanceof Layer.Affine layer
          && !limits.get(t)
          && (layer.mixes() || !graph.nodes().get(t).stored().isEmpty())) {
        List<IntBuffer> wiring = Arrays.stream(layer.wiring()).map(IntBuffer::wrap).toList();
        Object geometry = List.of(layer.getClass(), layer.size(), wiring);
        stored.add(new Numbers(t, geometry, layer.weights(), layer.bias()));
      }
    }
    return stored;
  }

  /** The second network may have folded a normalisation into the layer before it. */
  private static void addWithFolds(Numbers numbers, Graph graph, List<Numbers> into) {
    into.add(numbers);
    Layer.Affine own = (Layer.Affine) graph.layer(numbers.tensor());
    int positions = own.size() / own.bias().length;
    for (int t = numbers.tensor() + 1;
        t < graph.nodes().size()
            && graph.layer(t) instanceof Layer.Affine next
            && scales(next)
            && graph.layer(t).inputs()[0] == t - 1
            && graph.layer(t).size() == graph.layer(t - 1).size();
        t++) {
      int[] biasOf = biasOfEachWeight(own);
      Numbers last = into.get(into.size() - 1);
      double[] weights = new double[own.weights().length];
      double[] bias = new double[own.bias().length];
      Arrays.setAll(weights, k -> last.weights()[k] * next.weights()[biasOf[k] * positions]);
      Arrays.setAll(
          bias, j -> last.bias()[j] * next.weights()[j * positions] + next.bias()[j * positions]);
      into.add(new Numbers(numbers.tensor(), numbers.geometry(), weights, bias));
    }
  }

  /** Whether each neuron reads the one in its own place, and no other. */
  private static boolean scales(Layer.Affine layer) {
    Field field = layer.field();
    boolean scales = !layer.mixes() && layer.terms() == layer.size();
    for (int j = 0; scales && j < layer.size(); j++) {
      scales = field.start(j) == j && field.column(j) == j;
    }
    return scales;
  }

  private static int[] biasOfEachWeight(Layer.Affine layer) {
    int[] biasOf = new int[layer.weights().length];
    Field field = layer.field();
    if (layer.mixes()) {
      Arrays.setAll(biasOf, k -> k % layer.bias().length);
    } else {
      for (int j = 0; j < layer.size(); j++) {
        Arrays.fill(biasOf, field.start(j), field.start(j + 1), j);
      }
    }
    return biasOf;
  }

  /** Pairs layers of one geometry, the most alike first, and those that are not alike in order. */
  private void listWeights(List<Numbers> originals, List<Numbers> changed) {
    List<Likeness> candidates = new ArrayList<>();
    for (Numbers y : changed) {
      for (Numbers x : originals) {
        if (x.geometry().equals(y.geometry())) {
          double distance = Math.min(distance(x.weights(), y.weights()), 0.5);
          double tiebreak = distance < 0.5 ? 0.01 * distance(x.bias(), y.bias()) : 0;
          candidates.add(new Likeness(x, y, distance + tiebreak));
        }
      }
    }
    candidates.sort(Comparator.comparingDouble(Likeness::distance));
    BitSet firstTaken = new BitSet();
    BitSet secondTaken = new BitSet();
    for (Likeness pair : candidates) {
      int tensor = pair.second().tensor();
      if (!firstTaken.get(pair.first().tensor()) && !secondTaken.get(tensor)) {
        firstTaken.set(pair.first().tensor());
        secondTaken.set(tensor);
        offer(tensor, Edit.WEIGHTS, pair.first().weights(), pair.second().weights());
        offer(tensor, Edit.BIAS, pair.first().bias(), pair.second().bias());
      }
    }
    for (Numbers y : changed) {
      if (!secondTaken.get(y.tensor()) && ((Layer.Affine) second.layer(y.tensor())).mixes()) {
        unmatched.add(weightName(second.nodes().get(y.tensor())));
      }
    }
  }

  private void offer(int tensor, Edit edit, double[] original, double[] changed) {
    double distance = distance(original, changed);
    if (distance > 0) {
      Node node = second.nodes().get(tensor);
      String name = edit == Edit.WEIGHTS ? weightName(node) : biasName(node);
      repairs.add(
          new Repair(new Change(Cause.WEIGHTS, name), tensor, edit, original, distance < UNLIKE));
    }
  }

  private static String weightName(Node node) {
    return node.stored().isEmpty() ? node.name() : node.stored().get(0);
  }

  /** Among scales and zero points only its name tells a bias; else it counts with the weights. */
  private static String biasName(Node node) {
    List<String> stored = node.stored();
    return stored.stream()
        .filter(name -> name.toLowerCase(Locale.ROOT).contains("bias"))
        .findFirst()
        .orElse(stored.size() == 2 ? stored.get(1) : weightName(node));
  }

  /** From 0 for equal numbers to 1 for opposite ones. */
  private static double distance(double[] a, double[] b) {
    double apart = 0;
    double size = 0;
    for (int k = 0; k < a.length; k++) {
      apart += Math.abs(a[k] - b[k]);
      size += Math.abs(a[k]) + Math.abs(b[k]);
    }
    return apart == 0 ? 0 : apart / size;
  }
}
