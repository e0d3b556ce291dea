package org.hexagondiff.onnx;

import java.util.List;
import org.hexagondiff.graph.Graph;

/** A graph with the shapes and element types of its two ends. */
public record Model(
    Graph graph,
    List<Integer> inputShape,
    List<Integer> outputShape,
    String inputType,
    String outputType) {}
