package org.hexagondiff.diff;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.hexagondiff.onnx.Sketch;
import org.hexagondiff.onnx.Wire;

/** Every copy of a model with one thing changed at one node. Some are no valid models. */
final class Mutations {
  /** The node is named as in the original, or as in the copy if only that has it. */
  record Mutant(String kind, String node, Wire.Model model) {
    @Override
    public String toString() {
      return kind + " at " + node;
    }
  }

  private static final Map<String, String> OTHER_OPERATOR =
      Map.of(
          "Relu", "Tanh",
          "Tanh", "Sigmoid",
          "Sigmoid", "Softsign",
          "Erf", "Tanh",
          "Add", "Sub",
          "Mul", "Add",
          "MaxPool", "AveragePool",
          "ReduceMean", "ReduceMax",
          "Softmax", "LogSoftmax");

  private final Wire.Model model;
  private final Random random;
  private final List<Mutant> all = new ArrayList<>();

  private Mutations(Wire.Model model, long seed) {
    this.model = model;
    random = new Random(seed);
  }

  static List<Mutant> of(Wire.Model model, long seed) {
    Mutations mutations = new Mutations(model, seed);
    for (int n = 0; n < model.getGraph().getNodeCount(); n++) {
      mutations.weights(n);
      mutations.attributes(n);
      mutations.structure(n);
    }
    return mutations.all;
  }

  private Wire.Node node(int n) {
    return model.getGraph().getNode(n);
  }

  private void add(String kind, String node, Consumer<Wire.Graph.Builder> change) {
    Wire.Graph.Builder graph = model.getGraph().toBuilder();
    change.accept(graph);
    all.add(new Mutant(kind, node, model.toBuilder().setGraph(graph).build()));
  }

  private void replace(String kind, int n, Wire.Node.Builder node) {
    add(kind, node.getName(), graph -> graph.setNode(n, node));
  }

  private void weights(int n) {
    for (int i = 0; i < model.getGraph().getInitializerCount(); i++) {
      Wire.Tensor tensor = model.getGraph().getInitializer(i);
      if (tensor.getFloatsCount() > 0 && node(n).getInputList().contains(tensor.getName())) {
        int index = i;
        int at = random.nextInt(tensor.getFloatsCount());
        Wire.Tensor.Builder off = tensor.toBuilder().setFloats(at, tensor.getFloats(at) * 1.001f);
        add("weight " + tensor.getName(), node(n).getName(), g -> g.setInitializer(index, off));
      }
    }
  }

  private void attributes(int n) {
    for (int a = 0; a < node(n).getAttributeCount(); a++) {
      Wire.Attribute.Builder attribute = node(n).getAttribute(a).toBuilder();
      int last = attribute.getIntegersCount() - 1;
      if (attribute.hasNumber()) {
        attribute.setNumber(attribute.getNumber() * 10);
      } else if (attribute.hasInteger()) {
        attribute.setInteger(attribute.getInteger() ^ 1);
      } else if (attribute.getName().equals("pads") && last > 0) {
        // One row of padding moves to the other side, which keeps the shape.
        attribute.setIntegers(0, attribute.getIntegers(0) + 1);
        attribute.setIntegers(last / 2 + 1, attribute.getIntegers(last / 2 + 1) - 1);
      } else if (last >= 0) {
        attribute.setIntegers(last, attribute.getIntegers(last) + 1);
      }
      replace(
          "attribute " + attribute.getName(), n, node(n).toBuilder().setAttribute(a, attribute));
    }
  }

  private void structure(int n) {
    Wire.Node node = node(n);
    if (node.getInputCount() == 0 || node.getOutputCount() != 1) {
      return;
    }
    String other = OTHER_OPERATOR.get(node.getOperator());
    if (other != null) {
      replace("operator", n, node.toBuilder().setOperator(other));
    }
    Wire.Node.Builder passing = Sketch.line("y = Identity " + node.getInput(0)).toBuilder();
    replace("dropped", n, passing.setName(node.getName()).setOutput(0, node.getOutput(0)));
    for (int i = 0; i < node.getInputCount(); i++) {
      String earlier = n == 0 ? "x" : node(n - 1 - random.nextInt(Math.min(n, 6))).getOutput(0);
      if (node.getInput(i).startsWith("t") && !earlier.equals(node.getInput(i))) {
        replace("wire to " + earlier, n, node.toBuilder().setInput(i, earlier));
      }
    }
    add(
        "quantiser after " + node.getName(),
        "added",
        graph ->
            graph
                .setNode(n, node.toBuilder().setOutput(0, "real"))
                .addInitializer(Sketch.floats(0.05f).toBuilder().clearDims().setName("step"))
                .addInitializer(Sketch.ints(Sketch.INT8, 0).toBuilder().setName("zero"))
                .addNode(
                    n + 1,
                    Sketch.line("codes = QuantizeLinear real step zero").toBuilder()
                        .setName("added"))
                .addNode(
                    n + 2, Sketch.line(node.getOutput(0) + " = DequantizeLinear codes step zero")));
  }
}
