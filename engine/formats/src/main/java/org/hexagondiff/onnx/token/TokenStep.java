package org.hexagondiff.onnx.token;

import java.util.List;
import java.util.function.Supplier;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.OnnxOperator;

/**
 * A node to lower, which may take several calls of its operator.
 *
 * @param attributes gives them afresh, with none read yet
 * @param stored the file's tensors behind its constants
 */
public record TokenStep(
    GraphBuilder graph,
    String name,
    String kind,
    int opset,
    OnnxOperator operator,
    Supplier<Attributes> attributes,
    List<String> inputs,
    List<String> outputs,
    List<String> stored) {}
