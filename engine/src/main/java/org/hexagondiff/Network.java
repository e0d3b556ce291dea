package org.hexagondiff;

import java.nio.file.Path;
import java.util.List;
import org.hexagondiff.graph.Graph;

/** A neural network with one input and one output. Immutable. */
public final class Network {
  final Graph graph;
  private final List<Integer> inputShape;

  Network(Graph graph, List<Integer> inputShape) {
    this.graph = graph;
    this.inputShape = List.copyOf(inputShape);
  }

  /** Reads an ONNX file, gzipped if its name ends in {@code .gz}. */
  public static Network load(Path file) {
    throw new UnsupportedOperationException("not built yet");
  }

  /** Reads an ONNX file and takes the named output as the network's. */
  public static Network load(Path file, String output) {
    throw new UnsupportedOperationException("not built yet");
  }

  /** Returns the number of inputs. */
  public int inputSize() {
    return graph.inputSize();
  }

  /** Returns the number of outputs. */
  public int outputSize() {
    return graph.outputSize();
  }

  /** Returns the input's dimensions, a symbolic one counting as 1. */
  public List<Integer> inputShape() {
    return inputShape;
  }
}
