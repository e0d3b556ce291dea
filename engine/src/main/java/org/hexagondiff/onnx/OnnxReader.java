package org.hexagondiff.onnx;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.operator.Operators;
import org.hexagondiff.onnx.tensor.Computed;
import org.hexagondiff.onnx.tensor.Names;
import org.hexagondiff.onnx.tensor.Value;
import org.jspecify.annotations.Nullable;

/** Turns an ONNX file into a graph. */
public final class OnnxReader {
  public static final int OLDEST_OPSET = 8;
  public static final int NEWEST_OPSET = 26;

  private OnnxReader() {}

  /** Reads the named output, or with null the one that holds scores. */
  public static Model read(Path file, @Nullable String output) {
    MemoryBudget budget = new MemoryBudget(ModelLimits.BASE_MEMORY);
    Wire.Model model = ModelFile.read(file, budget);
    if (model.getGraph().getOutputCount() == 0) {
      throw new Refusal("not an ONNX model: it has no graph with an output");
    }
    TensorReader tensors = new TensorReader(budget, new ExternalData(file, budget));
    Wire.Graph stored = model.getGraph();
    Lowering lowering = new Lowering(stored, opset(model), tensors);
    String name = Ports.output(stored, lowering.producers(), output);
    Set<String> initializers = new HashSet<>();
    for (Wire.Tensor tensor : stored.getInitializerList()) {
      initializers.add(tensor.getName());
    }
    Wire.Port port =
        Ports.input(stored, initializers, Schedule.of(lowering.producers(), List.of(name)));
    Computed input = Ports.tensor(port);
    GraphBuilder graph = new GraphBuilder(Names.clean(port.getName()), input.size(), budget);
    Value entry = NodeCall.entry(graph, Names.clean(port.getName()), input);
    lowering.lower(graph, Map.of(port.getName(), entry), List.of(name));
    Value result = Objects.requireNonNull(lowering.lowered(name));
    return new Model(
        graph.build(NodeCall.exit(graph, Names.clean(name), result)),
        Arrays.stream(input.shape()).boxed().toList(),
        Arrays.stream(result.shape()).boxed().toList(),
        input.type().toString(),
        result.type().toString());
  }

  public static List<String> operators() {
    return Operators.names();
  }

  private static int opset(Wire.Model model) {
    long version = -1;
    for (Wire.Opset opset : model.getOpsetList()) {
      if (Step.isStandard(opset.getDomain())) {
        if (version >= 0 && version != opset.getVersion()) {
          throw new Refusal(
              "the model names two opsets, " + version + " and " + opset.getVersion());
        }
        version = opset.getVersion();
      }
    }
    if (version < 0) {
      throw new Refusal("the model names no ONNX opset; the file may be cut short");
    }
    if (version < OLDEST_OPSET || version > NEWEST_OPSET) {
      throw new Refusal(
          "opset " + version + " is not supported, only " + OLDEST_OPSET + " to " + NEWEST_OPSET);
    }
    return (int) version;
  }
}
