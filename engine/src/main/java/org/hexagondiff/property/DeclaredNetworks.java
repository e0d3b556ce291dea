package org.hexagondiff.property;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Model;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.pair.Sameness;
import org.hexagondiff.tensor.Names;
import org.hexagondiff.vnnlib.Signature;

/** Holds two models to what a query that is answered as written declares of its networks. */
public final class DeclaredNetworks {
  private DeclaredNetworks() {}

  /** Refuses models of other types, or two different ones for what is declared to be one. */
  public static void require(List<Signature> declared, Model first, Model second) {
    for (int n = 0; n < declared.size(); n++) {
      Signature network = declared.get(n);
      Model model = n == 0 ? first : second;
      if (network.input().isFloat32() && !model.isBuilt()) {
        requireFloat32(network.input(), model.free());
        requireFloat32(network.output(), model.compared());
      }
      if (network.equalTo() != null && !Sameness.holds(first.graph(), second.graph())) {
        throw new Refusal(
            network.name()
                + " is equal-to "
                + network.equalTo()
                + ", but is given a different model");
      }
    }
  }

  private static void requireFloat32(Signature.Tensor declared, List<ModelPort> ports) {
    for (ModelPort port : ports) {
      if (!port.type().equals("float32")) {
        throw new Refusal(
            (declared.name() + " is declared " + declared.type() + ", but the network's ")
                + (Names.quoted(port.name()) + " is " + port.type()));
      }
    }
  }

  /** No proof leans on isomorphic-to, but models that belie it may be the wrong files. */
  public static Remarks noted(List<Signature> declared, Model first, Model second, Remarks others) {
    Signature last = declared.get(declared.size() - 1);
    return last.isomorphic() && !widths(first.graph()).equals(widths(second.graph()))
        ? others.with(
            ("The query declares " + last.name() + " isomorphic-to " + declared.get(0).name())
                + ", but their layers differ; the verdict is about the models as given.")
        : others;
  }

  /** Other weights can change how affine layers are stored, but not the activations. */
  private static List<Integer> widths(Graph graph) {
    List<Integer> widths = new ArrayList<>();
    for (Node node : graph.nodes()) {
      if (node.layer() instanceof Layer.Nonlinear) {
        widths.add(node.layer().size());
      }
    }
    return widths;
  }
}
