package org.hexagondiff.onnx;

import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Limits;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.InputPorts;
import org.hexagondiff.model.Choices;
import org.hexagondiff.model.Model;
import org.hexagondiff.model.Outline;
import org.hexagondiff.model.Respelling;
import org.hexagondiff.model.Variants;
import org.hexagondiff.onnx.operator.OnnxOperators;

/** Turns an ONNX file into a graph. */
public final class OnnxReader {
  public static final int OLDEST_OPSET = 8;
  public static final int NEWEST_OPSET = 26;

  private OnnxReader() {}

  public static Model read(Path file, Choices choices) {
    MemoryBudget budget = new MemoryBudget(Limits.READING_BYTES);
    return read(ModelFile.read(file, budget), new ExternalData(file, budget), choices, budget);
  }

  /** Returns a reader for several sizes, which needs the file again only if memory ran short. */
  public static Function<Choices, Model> rereading(Path file) {
    MemoryBudget budget = new MemoryBudget(Limits.READING_BYTES);
    SoftReference<Wire.Model> parsed = new SoftReference<>(ModelFile.read(file, budget));
    return choices -> {
      Wire.Model model = parsed.get();
      budget.restart();
      return model == null
          ? read(file, choices)
          : read(model, new ExternalData(file, budget), choices, budget);
    };
  }

  public static Model read(byte[] bytes, Choices choices) {
    MemoryBudget budget = new MemoryBudget(Limits.READING_BYTES);
    return read(ModelFile.read(bytes, budget), new ExternalData(null, budget), choices, budget);
  }

  private static Model read(
      Wire.Model model, ExternalData external, Choices choices, MemoryBudget budget) {
    requireGraph(model);
    return lowered(
        model, new TensorReader(budget, external), choices, budget, true, Backend.STANDARD);
  }

  /** Parses a file, for an outline of it. */
  public static Outline.Source open(Path file) {
    MemoryBudget budget = new MemoryBudget(Limits.READING_BYTES);
    return open(ModelFile.read(file, budget), new ExternalData(file, budget), budget);
  }

  public static Outline.Source open(byte[] bytes) {
    MemoryBudget budget = new MemoryBudget(Limits.READING_BYTES);
    return open(ModelFile.read(bytes, budget), new ExternalData(null, budget), budget);
  }

  private static Outline.Source open(Wire.Model model, ExternalData external, MemoryBudget budget) {
    requireGraph(model);
    return new OutlineReader(model, opset(model), new TensorReader(budget, external), budget);
  }

  private static void requireGraph(Wire.Model model) {
    if (model.getGraph().getOutputCount() == 0) {
      throw new Refusal("not an ONNX model: it has no graph with an output");
    }
  }

  private static Model lowered(
      Wire.Model model,
      TensorReader tensors,
      Choices choices,
      MemoryBudget budget,
      boolean recognises,
      Backend backend) {
    int opset = opset(model);
    Wire.Graph stored = Expansion.of(model, opset, tensors);
    Lowering lowering = new Lowering(stored, opset, tensors, recognises);
    OutputPorts outputs = new OutputPorts(stored, lowering.producers(), tensors, choices.output());
    List<String> wanted = outputs.wanted();
    InputPorts inputs =
        Ports.inputs(stored, Schedule.of(lowering.producers(), wanted), choices, budget);
    GraphBuilder graph = inputs.graph();
    graph.departures.readFor(backend);
    lowering.lower(graph, inputs.values(graph), wanted);
    HeadReader end = new HeadReader(graph, new LastNodes(lowering, tensors), outputs, opset);
    Respelling respelling =
        lowering.recognised().isEmpty()
            ? null
            : new Respelling(
                lowering.recognised(),
                () -> {
                  synchronized (budget) {
                    budget.restart();
                    return lowered(model, tensors, choices, budget, false, backend);
                  }
                });
    Graph whole = end.graph();
    Variants variants =
        new Variants(
            graph.departures,
            other -> {
              synchronized (budget) {
                budget.restart();
                return lowered(model, tensors, choices, budget, true, other);
              }
            });
    return new Model(
        whole, inputs.described(), outputs.described(lowering), end.head(), respelling, variants);
  }

  public static List<String> operators() {
    return OnnxOperators.names();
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
