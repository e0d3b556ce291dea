package org.hexagondiff.ports;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Layouts;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.tensor.Names;
import org.hexagondiff.vnnlib.Signature;

/** Checks that a query's indices mean the elements of a model that they seem to. */
public final class DeclaredShapes {
  private DeclaredShapes() {}

  /** As in the standard, tensors correspond by position. One flat tensor may stand for several. */
  public static void require(List<Signature.Tensor> declared, List<ModelPort> ports, String kind) {
    Signature.Tensor whole = Signature.joined(declared);
    int size = 0;
    List<String> names = new ArrayList<>();
    for (ModelPort port : ports) {
      size += port.size();
      names.add(port.name());
    }
    if (whole.size() != size) {
      throw refusal(
          whole, "declares " + whole.size() + " " + kind + "s, but the network has " + size);
    }
    if (declared.size() != ports.size()) {
      if (declared.size() > 1 || Layouts.squeeze(whole.shape()).size() > 1) {
        throw refusal(whole, "does not match the network's " + kind + "s, " + Names.list(names, 8));
      }
      return;
    }
    for (int k = 0; k < ports.size(); k++) {
      Signature.Tensor tensor = declared.get(k);
      ModelPort port = ports.get(k);
      if (names.contains(tensor.name()) && !port.name().equals(tensor.name())) {
        throw refusal(
            tensor,
            "is out of place: declare the " + kind + "s in the order " + Names.list(names, 8));
      }
      if (tensor.size() != port.size() || Layouts.conflict(tensor.shape(), port.shape())) {
        throw refusal(
            tensor,
            ("is declared " + tensor.shape() + ", but the network's " + kind + " ")
                + (Names.quoted(port.name()) + " is " + port.shape())
                + "; only axes of length 1 and flat shapes may differ");
      }
    }
  }

  private static Refusal refusal(Signature.Tensor tensor, String why) {
    return new Refusal("line " + tensor.line() + ": " + tensor.name() + " " + why);
  }
}
