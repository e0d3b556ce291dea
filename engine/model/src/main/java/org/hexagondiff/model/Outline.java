package org.hexagondiff.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Numbers;
import org.hexagondiff.tensor.Names;

/**
 * A whole model, for comparing its structure with another's. Unlike a {@link Model} it has every
 * output, integer inputs are free, and a node that cannot be lowered is {@link Opaque}.
 *
 * @param nodes in topological order, the input first. Some may feed no output.
 * @param inputs the free inputs, which follow each other in tensor 0
 * @param tables stored tensors of which the sizes of dynamic axes decide how much is read
 * @param conditions what must hold of an input for the nodes to be the model, each as a clause
 * @param written the nodes as the file has them, by which changes are told
 */
public record Outline(
    List<Node> nodes,
    List<End> inputs,
    List<End> outputs,
    List<Table> tables,
    List<String> conditions,
    List<Written> written) {
  /** A model file of any format, before its dynamic axes have sizes. */
  public interface Source {
    List<DeclaredInput> inputs();

    /** Axes that the choices leave open follow the {@code usual} samples' shapes. */
    Outline read(Choices choices, Map<String, List<Integer>> usual);
  }

  /**
   * An input or output.
   *
   * @param isShaped whether its type and shape are known. If not, they are empty.
   */
  public record End(String name, String type, List<Integer> shape, boolean isShaped, int tensor) {
    public int size() {
      int size = 1;
      for (int length : shape) {
        size = Math.multiplyExact(size, length);
      }
      return size;
    }
  }

  /**
   * A node of the file.
   *
   * @param attributes those that are short, as text, with their defaults
   * @param place the first tensor that it may have added
   */
  public record Written(
      String name,
      String operator,
      List<String> inputs,
      List<String> outputs,
      Map<String, String> attributes,
      int place) {}

  /** A stored tensor, under the name of the node that reads it. */
  public record Table(String node, Numbers values) {}

  /** A model that returns these inputs as they are. Samples can be read for it. */
  public Model ofInputs() {
    List<ModelPort> ports = new ArrayList<>();
    for (End input : inputs) {
      ports.add(new ModelPort(input.name, input.type, input.shape, ModelPort.Use.FREE, List.of()));
    }
    Model plain = Model.of(new Graph(nodes.subList(0, 1), 0, 0));
    return new Model(plain.graph(), ports, plain.outputs(), plain.head());
  }

  /** The outline of a model as it was loaded, with its compared outputs joined. */
  public static Outline of(Model model) {
    List<End> inputs = new ArrayList<>();
    for (ModelPort port : model.free()) {
      inputs.add(new End(port.name(), port.type(), port.shape(), true, 0));
    }
    List<String> conditions = new ArrayList<>();
    for (ModelPort port : model.inputs()) {
      if (port.use() == ModelPort.Use.FIXED || port.isSampled()) {
        conditions.add(Names.quoted(port.name()) + " has the values that it was loaded with");
      } else if (!port.dynamic().isEmpty()) {
        conditions.add(Names.quoted(port.name()) + " has the shape " + port.shape());
      }
    }
    int tensor = model.graph().output();
    List<ModelPort> compared = model.compared();
    End output =
        compared.size() == 1
            ? new End(
                compared.get(0).name(),
                compared.get(0).type(),
                compared.get(0).shape(),
                true,
                tensor)
            : new End("output", "float64", List.of(model.graph().outputSize()), true, tensor);
    return new Outline(
        model.graph().nodes(), inputs, List.of(output), List.of(), conditions, List.of());
  }
}
