package org.hexagondiff.eval;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.hexagondiff.graph.Graph;
import org.jspecify.annotations.Nullable;

/**
 * Encloses a quantised graph at little more than the cost of running it. A quantiser whose inputs
 * all keep clear of ties is exact, and wipes out the rounding before it. Only where one does not
 * are the layers since the last exact tensors enclosed neuron by neuron. For one thread.
 */
public final class QuantisedEvaluator {
  private final Graph graph;

  /** What a run computes. The real operator behind an integer kernel is only ever enclosed. */
  private final int[] order;

  private final LayerEvaluator[] layers;
  private final double[][] values;
  private final Drift[] drifts;
  private final @Nullable Enclosure[] enclosures;

  /** Takes the tensors to compute. Any other that they read must be {@link #give given}. */
  public QuantisedEvaluator(Graph graph, BitSet computed) {
    this.graph = graph;
    layers = new LayerEvaluator[graph.nodes().size()];
    values = new double[layers.length][];
    drifts = new Drift[layers.length];
    enclosures = new Enclosure[layers.length];
    Scratch scratch = new Scratch();
    for (int t = computed.nextSetBit(0); t >= 0; t = computed.nextSetBit(t + 1)) {
      layers[t] = LayerEvaluators.of(graph, t, scratch);
      values[t] = new double[graph.layer(t).size()];
      drifts[t] = Drift.UNKNOWN;
    }
    BitSet needed = new BitSet();
    needed.set(graph.output());
    needed.set(graph.logits());
    for (int t = computed.length() - 1; t >= 0; t = computed.previousSetBit(t - 1)) {
      int[] reads = graph.layer(t).reads();
      int skipped = layers[t] instanceof KernelEvaluator kernel && kernel.isKnown() ? 1 : 0;
      for (int k = skipped; needed.get(t) && k < reads.length; k++) {
        needed.set(reads[k]);
      }
    }
    order = computed.stream().filter(needed::get).toArray();
  }

  /** Sets a tensor to exactly these values, which must not change before {@link #run} is done. */
  public void give(int tensor, double[] exact) {
    values[tensor] = exact;
    double size = 0;
    for (double value : exact) {
      size = Math.abs(value) > size ? Math.abs(value) : size;
    }
    drifts[tensor] = new Drift(size, 0);
  }

  public void run() {
    Arrays.fill(enclosures, null);
    for (int t : order) {
      layers[t].forward(values, values[t]);
      drifts[t] = layers[t].drift(values, values[t], drifts);
      if (layers[t].jumps() && drifts[t].error() != 0) {
        Enclosure careful = enclosure(t);
        System.arraycopy(careful.values(), 0, values[t], 0, careful.size());
        drifts[t] = Drift.of(careful);
      }
    }
  }

  /** A tensor of the last run, in arrays that no later run touches. */
  @SuppressWarnings("NullAway") // A layer reads only tensors that are enclosed before it.
  public Enclosure enclosure(int tensor) {
    BitSet needed = new BitSet();
    needed.set(tensor);
    for (int t = tensor; t >= 0; t = needed.previousSetBit(t - 1)) {
      if (enclosures[t] == null && drifts[t].error() == 0) {
        enclosures[t] = Enclosure.exactly(values[t].clone());
      } else if (enclosures[t] == null) {
        for (int read : graph.layer(t).reads()) {
          needed.set(read);
        }
      }
    }
    for (int t = needed.nextSetBit(0); t >= 0; t = needed.nextSetBit(t + 1)) {
      if (enclosures[t] == null) {
        enclosures[t] = layers[t].encloseAll(enclosures, values[t].length);
      }
    }
    return Objects.requireNonNull(enclosures[tensor]);
  }
}
