package org.hexagondiff.onnx;

import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Limits;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.InputPorts;
import org.hexagondiff.model.Choices;
import org.hexagondiff.model.FileNodes;
import org.hexagondiff.model.Model;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.model.Outline;
import org.hexagondiff.model.Respelling;
import org.hexagondiff.model.Variants;
import org.hexagondiff.onnx.operator.OnnxOperators;
import org.hexagondiff.tensor.Names;
import org.jspecify.annotations.Nullable;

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
    return new Rereader(() -> ModelFile.read(file, budget), file, budget);
  }

  public static Function<Choices, Model> rereading(byte[] bytes) {
    MemoryBudget budget = new MemoryBudget(Limits.READING_BYTES);
    return new Rereader(() -> ModelFile.read(bytes, budget), null, budget);
  }

  /** A model that is lowered for each sample keeps its parse and its weights, which all share. */
  private static final class Rereader implements Function<Choices, Model> {
    private final Supplier<Wire.Model> parser;
    private final @Nullable Path file;
    private final MemoryBudget budget;
    private final SoftReference<Wire.Model> parsed;
    private Wire.@Nullable Model kept;
    private @Nullable TensorReader keptTensors;

    Rereader(Supplier<Wire.Model> parser, @Nullable Path file, MemoryBudget budget) {
      this.parser = parser;
      this.file = file;
      this.budget = budget;
      parsed = new SoftReference<>(parser.get());
    }

    @Override
    public Model apply(Choices choices) {
      synchronized (budget) {
        budget.restart();
        Wire.Model model = kept != null ? kept : parsed.get();
        model = model != null ? model : parser.get();
        requireGraph(model);
        TensorReader tensors =
            keptTensors != null
                ? keptTensors
                : new TensorReader(budget, new ExternalData(file, budget));
        Model read = lowered(model, tensors, choices, budget, true, Backend.STANDARD);
        if (tensors.keepsTensors()) {
          kept = model;
          keptTensors = tensors;
        }
        return read;
      }
    }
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
    List<Step> needed = Schedule.of(lowering.producers(), wanted);
    InputPorts inputs = Ports.inputs(stored, needed, choices, budget);
    if (!inputs.sampled().isEmpty()) {
      tensors.keepTensors();
    }
    String name = choices.varied();
    VariedTensor varied = name == null ? null : new VariedTensor(name, needed, inputs);
    if (varied != null) {
      // The graph starts with room for the move, whose size only the nodes before it can tell.
      Lowering trial = new Lowering(stored, opset, tensors, recognises);
      trial.lower(inputs.graph(), inputs, null, List.of(varied.name));
      varied.size(trial.value(varied.name));
    }
    GraphBuilder graph = inputs.graph();
    graph.departures.readFor(backend);
    lowering.lower(graph, inputs, varied, wanted);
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
    List<ModelPort> given = inputs.described();
    List<ModelPort> returned = outputs.described(lowering);
    FileNodes written = new FileNodes(entries(stored), names(given), names(returned));
    return new Model(whole, given, returned, end.head(), respelling, variants, written);
  }

  private static List<FileNodes.Entry> entries(Wire.Graph stored) {
    List<FileNodes.Entry> entries = new ArrayList<>();
    for (Wire.Node node : stored.getNodeList()) {
      boolean named = !node.getName().isEmpty();
      if (!node.getOutputList().isEmpty()) {
        entries.add(
            new FileNodes.Entry(
                Names.ofNode(named ? node.getName() : node.getOutputList().get(0)),
                named,
                node.getOperator().equals("Shape") ? List.of() : List.copyOf(node.getInputList()),
                List.copyOf(node.getOutputList())));
      }
    }
    return entries;
  }

  private static Set<String> names(List<ModelPort> ports) {
    return ports.stream().map(ModelPort::name).collect(Collectors.toSet());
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
