package org.hexagondiff.blame;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.hexagondiff.graph.Derivation;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;

/**
 * An edit to one layer of the second network that may bring it nearer to the first.
 *
 * @param numbers the first network's weights or bias; empty for a layer that is left out
 * @param likely whether it is taken to help until a trial shows otherwise
 */
@SuppressWarnings("ArrayRecordComponent")
record Repair(Change change, int tensor, Repair.Edit edit, double[] numbers, boolean likely) {
  enum Edit {
    WEIGHTS,
    BIAS,
    /** Leaves out a rounding. */
    UNROUND,
    /** Leaves out a ReLU with which a quantiser saturates. */
    UNCLIP
  }

  static Graph apply(Graph graph, Collection<Repair> repairs) {
    List<Node> nodes = new ArrayList<>(graph.nodes());
    boolean[] dropped = new boolean[nodes.size()];
    for (Repair repair : repairs) {
      if (repair.edit == Edit.WEIGHTS || repair.edit == Edit.BIAS) {
        nodes.set(repair.tensor, repair.applyTo(nodes.get(repair.tensor)));
      } else {
        dropped[repair.tensor] = true;
      }
    }
    List<Node> kept = new ArrayList<>();
    int[] renamed = new int[nodes.size()];
    for (int t = 0; t < renamed.length; t++) {
      renamed[t] = dropped[t] ? renamed[nodes.get(t).layer().inputs()[0]] : kept.size();
      if (!dropped[t]) {
        kept.add(nodes.get(t).rewired(renamed));
      }
    }
    return new Graph(kept, renamed[graph.output()], renamed[graph.logits()]);
  }

  private Node applyTo(Node node) {
    Layer.Affine old = (Layer.Affine) node.layer();
    Layer layer =
        edit == Edit.WEIGHTS ? old.with(numbers, old.bias()) : old.with(old.weights(), numbers);
    String derivation =
        node.derivation().isEmpty()
            ? ""
            : new Derivation(edit.name()).with(node.derivation()).finish();
    return new Node(node.name(), layer, derivation, node.shape(), node.stored(), node.drift());
  }
}
