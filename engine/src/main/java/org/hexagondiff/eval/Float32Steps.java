package org.hexagondiff.eval;

import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;

/**
 * Where a float32 run rounds. A graph spells a clip or a maximum with differences and rectifiers,
 * but a runtime picks one of the operands, and rounds nothing.
 */
final class Float32Steps {
  /** The layers of such a spelling, and those on integers, which run in doubles. */
  private final BitSet exact = new BitSet();

  /** The tensors that are left to round once their layer has run. */
  private final BitSet rounds = new BitSet();

  Float32Steps(Graph graph) {
    BitSet inner = innerTensors(graph);
    for (int t = 1; t < graph.nodes().size(); t++) {
      Layer layer = graph.layer(t);
      boolean readsInner = layer instanceof Layer.Unary unary && inner.get(unary.input());
      exact.set(t, (inner.get(t) || readsInner) && mayPick(layer));
      boolean givesFloats =
          layer instanceof Layer.Affine
              ? !exact.get(t)
              : NonlinearEvaluator.isRelu(layer) && !readsInner;
      rounds.set(t, !inner.get(t) && !givesFloats);
    }
    BitSet whole = integerTensors(graph);
    exact.or(whole);
    rounds.andNot(whole);
  }

  /** The tensors from a quantiser to an integer kernel, which a runtime holds as integers. */
  private static BitSet integerTensors(Graph graph) {
    BitSet whole = new BitSet();
    for (int t = graph.nodes().size() - 1; t > 0; t--) {
      Layer layer = graph.layer(t);
      int[] reads = layer.reads();
      int from = whole.get(t) && !(layer instanceof Layer.Quantize) ? 0 : layer.inputs().length;
      for (int k = from; k < reads.length; k++) {
        whole.set(reads[k]);
      }
    }
    return whole;
  }

  private static BitSet innerTensors(Graph graph) {
    Set<String> picking = new HashSet<>();
    for (Node node : graph.nodes()) {
      if (NonlinearEvaluator.isRelu(node.layer())) {
        picking.add(node.name());
      }
    }
    BitSet inner = new BitSet();
    for (Node node : graph.nodes()) {
      for (int input : node.layer().inputs()) {
        if (picking.contains(node.name()) && graph.nodes().get(input).name().equals(node.name())) {
          inner.set(input);
        }
      }
    }
    return inner;
  }

  /** On a large image the differences are convolutions of each channel with 0, 1 and -1. */
  private static boolean mayPick(Layer layer) {
    if (!(layer instanceof Layer.Convolution filter) || filter.window().inputsPerGroup() > 1) {
      return layer instanceof Layer.Sparse;
    }
    for (int k = 0; k < filter.numbers().length(); k++) {
      if (filter.numbers().at(k) != Math.signum(filter.numbers().at(k))) {
        return false;
      }
    }
    return true;
  }

  /** Computes a tensor as the run does. */
  void take(int tensor, LayerEvaluator layer, Float32Run run, double[][] values) {
    if (exact.get(tensor)) {
      layer.forward(values, values[tensor]);
    } else {
      layer.imitate(values, run, values[tensor]);
    }
    if (rounds.get(tensor)) {
      Elementwise.narrow(values[tensor]);
    }
  }
}
