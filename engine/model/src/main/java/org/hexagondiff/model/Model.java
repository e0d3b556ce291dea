package org.hexagondiff.model;

import java.util.List;
import org.hexagondiff.graph.Graph;
import org.jspecify.annotations.Nullable;

/**
 * A graph with all the ports of its file, in their order.
 *
 * @param graph from the free inputs to the compared outputs. A model that returns only a label has
 *     the scores behind it as its output.
 * @param respelling null unless the file spells out an activation that the graph has as one layer
 */
public record Model(
    Graph graph,
    List<ModelPort> inputs,
    List<ModelPort> outputs,
    Head head,
    @Nullable Respelling respelling) {
  public Model(Graph graph, List<ModelPort> inputs, List<ModelPort> outputs, Head head) {
    this(graph, inputs, outputs, head, null);
  }

  /** A network of real numbers that was not read from a file. */
  public static Model of(Graph graph, Head head) {
    List<Integer> inputShape = List.of(graph.inputSize());
    List<Integer> outputShape = List.of(graph.outputSize());
    return new Model(
        graph,
        List.of(new ModelPort("input", "float64", inputShape, ModelPort.Use.FREE, List.of())),
        List.of(new ModelPort("output", "float64", outputShape, ModelPort.Use.COMPARED, List.of())),
        head);
  }

  /** The same, with logits as its output or under its last softmax. */
  public static Model of(Graph graph) {
    Head.Scale scale = graph.endsInSoftmax() ? Head.Scale.SOFTMAX : Head.Scale.LOGITS;
    return of(graph, Head.Classes.of(graph, graph, scale));
  }

  /** Whether it has the ports of a network that was not read from a file. */
  public boolean isBuilt() {
    return inputs.equals(of(graph, head).inputs);
  }

  public List<ModelPort> free() {
    return inputs.stream().filter(port -> port.use() == ModelPort.Use.FREE).toList();
  }

  public List<ModelPort> compared() {
    return outputs.stream().filter(port -> port.use() == ModelPort.Use.COMPARED).toList();
  }
}
