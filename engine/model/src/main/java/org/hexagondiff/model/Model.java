package org.hexagondiff.model;

import java.util.List;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Departure;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * A graph with all the ports of its file, in their order.
 *
 * @param graph from the free inputs to the compared outputs. A model that returns only a label has
 *     the scores behind it as its output.
 * @param respelling null unless the file spells out an activation that the graph has as one layer
 * @param variants null if every runtime computes this graph
 * @param written the nodes as the file has them, where a converter needs to know
 */
public record Model(
    Graph graph,
    List<ModelPort> inputs,
    List<ModelPort> outputs,
    Head head,
    @Nullable Respelling respelling,
    @Nullable Variants variants,
    FileNodes written) {
  public Model(Graph graph, List<ModelPort> inputs, List<ModelPort> outputs, Head head) {
    this(graph, inputs, outputs, head, null, null, FileNodes.NONE);
  }

  public Model withVariants(Variants others) {
    return new Model(graph, inputs, outputs, head, respelling, others, written);
  }

  /** The backend for which files of its format are read first. */
  public Backend base() {
    return variants == null ? Backend.STANDARD : variants.backend().base();
  }

  /**
   * What a backend of its format computes, asked of the {@link #base}'s reading. Backends that
   * compute the same get the same object.
   *
   * @throws Refusal if the backend's arithmetic for some node is not known
   */
  public Model on(Backend backend) {
    Model parent = backend.parent == null ? this : on(backend.parent);
    return backend.parent == null || parent.variants == null
        ? parent
        : parent.variants.of(backend, parent);
  }

  /** Whether some backend of its format may compute another function. */
  public boolean dependsOnBackend() {
    return variants != null && variants.exist();
  }

  /** The nodes that a backend computes otherwise than its parent. */
  public List<Departure> departures(Backend backend) {
    Variants known = backend.parent == null ? null : on(backend.parent).variants;
    return known == null ? List.of() : known.departures(backend);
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
