package org.hexagondiff.tflite;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.hexagondiff.files.ModelBytes;
import org.hexagondiff.files.ModelLimits;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Limits;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.InputPorts;
import org.hexagondiff.lowering.NodeBuilder;
import org.hexagondiff.lowering.Quantization;
import org.hexagondiff.model.Choices;
import org.hexagondiff.model.DeclaredInput;
import org.hexagondiff.model.FileNodes;
import org.hexagondiff.model.Head;
import org.hexagondiff.model.Model;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.model.Outline;
import org.hexagondiff.model.OutputBuilder;
import org.hexagondiff.model.Variants;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Grid;
import org.hexagondiff.tensor.Names;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** Turns a TFLite file into a graph or an outline, any number of times. */
public final class TfliteReader implements Function<Choices, Model>, Outline.Source {
  private static final int SHOWN = 8;

  private final MemoryBudget budget = new MemoryBudget(Limits.READING_BYTES);

  private final TfliteFile file;
  private final TfliteFile.Subgraph main;
  private final List<DeclaredInput> inputs = new ArrayList<>();

  private TfliteReader(byte[] bytes) {
    ModelLimits.requireRoom(bytes.length);
    budget.grant(ModelLimits.MEMORY_PER_BYTE * bytes.length);
    file = TfliteFile.parse(ByteBuffer.wrap(bytes), budget);
    main = file.main();
    Set<String> names = new HashSet<>();
    for (int input : main.inputs()) {
      StoredTensor tensor = main.tensors().get(input);
      if (!names.add(tensor.name()) || tensor.data().limit() > 0 || tensor.isVariable()) {
        throw tensor.refusal("is an input, but is stored too or shares its name with another");
      }
      inputs.add(tensor.declared(tensor.name()));
    }
  }

  /** Whether a file is named as a TFLite model, or starts as one. */
  public static boolean takes(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    return name.endsWith(".tflite")
        || name.endsWith(".tflite.gz")
        || takes(ModelBytes.start(file, 8));
  }

  public static boolean takes(byte[] bytes) {
    return TfliteFile.isMarked(ByteBuffer.wrap(bytes));
  }

  public static TfliteReader of(Path file) {
    return new TfliteReader(ModelBytes.read(file, TfliteReader::length));
  }

  /** The bytes are copied, since the file is read again for each runtime that is asked about. */
  public static TfliteReader of(byte[] bytes) {
    ModelLimits.requireRoom(bytes.length);
    return new TfliteReader(bytes.clone());
  }

  private static int length(InputStream in, boolean packed) throws IOException {
    byte[] piece = in.readNBytes(8);
    if (!takes(piece)) {
      throw Fields.damaged();
    }
    long length = piece.length;
    piece = new byte[1 << 16];
    for (int read = 0; read >= 0; read = in.read(piece)) {
      length += read;
      if (length > ModelLimits.BYTES) {
        throw ModelLimits.tooLarge("the unpacked file");
      }
      ModelLimits.requireRoom(length);
    }
    return (int) length;
  }

  @Override
  public List<DeclaredInput> inputs() {
    return inputs;
  }

  @Override
  public Model apply(Choices choices) {
    return read(choices, Backend.LITERT);
  }

  private synchronized Model read(Choices choices, Backend backend) {
    Reading reading = new Reading(choices, null, backend);
    List<String> names = List.copyOf(reading.wanted.keySet());
    String joined = Names.clean(String.join(", ", names));
    List<Integer> tensors = reading.ends.stream().map(Outline.End::tensor).toList();
    OutputBuilder end = new OutputBuilder(reading.graph, joined, tensors);
    Graph graph = end.graph();
    Head head =
        new Head.Unreadable(
            "any of the outputs " + Names.list(names, SHOWN) + " could give the class; choose one");
    if (names.size() == 1) {
      HeadReader last =
          new HeadReader(reading.lowering, end, joined, reading.wanted.values().iterator().next());
      graph = last.graph();
      head = last.head();
    }
    List<ModelPort> outputs = new ArrayList<>();
    for (int k = 0; k < main.outputs().length; k++) {
      String name = file.outputNames().get(k);
      ModelPort declared =
          main.tensors().get(main.outputs()[k]).declared(name).unsized(ModelPort.Use.LEFT_OUT);
      int read = names.indexOf(name);
      outputs.add(
          read < 0
              ? declared
              : new ModelPort(
                  name,
                  declared.type(),
                  reading.ends.get(read).shape(),
                  ModelPort.Use.COMPARED,
                  List.of()));
    }
    Variants variants = new Variants(reading.graph.departures, other -> read(choices, other));
    return new Model(
        graph, reading.ports.described(), outputs, head, null, variants, FileNodes.NONE);
  }

  @Override
  public synchronized Outline read(Choices choices, Map<String, List<Integer>> usual) {
    Reading reading = new Reading(choices, usual, Backend.LITERT);
    List<Outline.End> free = new ArrayList<>();
    for (ModelPort port : reading.ports.described()) {
      if (port.use() == ModelPort.Use.FREE) {
        free.add(new Outline.End(port.name(), port.type(), port.shape(), true, GraphBuilder.INPUT));
      }
    }
    return new Outline(reading.graph.nodes(), free, reading.ends, List.of(), List.of(), List.of());
  }

  /** The outputs to lower, with their tensors. */
  private Map<String, Integer> wanted(@Nullable String asked) {
    Map<String, Integer> wanted = new LinkedHashMap<>();
    for (int k = 0; k < main.outputs().length; k++) {
      String name = file.outputNames().get(k);
      int tensor = main.outputs()[k];
      boolean chosen =
          asked == null || asked.equals(name) || asked.equals(main.tensors().get(tensor).name());
      if (chosen && wanted.put(name, tensor) != null) {
        throw new Refusal("two outputs are named " + Names.quoted(name));
      }
    }
    if (asked != null && wanted.isEmpty()) {
      String all = Names.list(file.outputNames(), SHOWN);
      throw new Refusal("no output is named " + Names.quoted(asked) + "; it has " + all);
    }
    return wanted;
  }

  /** The names of the inputs from which some tensors are computed. */
  private Set<String> inputsBehind(int[] tensors) {
    BitSet read = SubgraphLowering.behind(main, tensors);
    Set<String> names = new HashSet<>();
    for (int input : main.inputs()) {
      if (read.get(input)) {
        names.add(main.tensors().get(input).name());
      }
    }
    return names;
  }

  /** One lowering of the model. Given the {@code usual} shapes, it is for an outline. */
  private final class Reading {
    final Map<String, Integer> wanted;
    final InputPorts ports;
    final GraphBuilder graph;
    final SubgraphLowering lowering;
    final List<Outline.End> ends = new ArrayList<>();

    Reading(Choices choices, @Nullable Map<String, List<Integer>> usual, Backend backend) {
      budget.restart();
      wanted = wanted(choices.output());
      int[] tensors = wanted.values().stream().mapToInt(Integer::intValue).toArray();
      ports =
          new InputPorts(
              inputs, inputsBehind(main.outputs()), inputsBehind(tensors), choices, usual, budget);
      graph = ports.graph();
      graph.departures.readFor(backend);
      if (usual != null) {
        graph.startOutline();
      }
      lowering = new SubgraphLowering(file, tensors, graph);
      List<Held> results = lowering.run(entries());
      for (String name : wanted.keySet()) {
        String clean = Names.clean(name);
        Value value = results.get(ends.size()).plain(new NodeBuilder(graph, clean, false));
        List<Integer> shape = Arrays.stream(value.shape()).boxed().toList();
        ends.add(
            new Outline.End(
                name, value.type().toString(), shape, true, NodeBuilder.exit(graph, clean, value)));
      }
    }

    /** A port with a scale takes the nearest code, with ties to even as in NumPy. */
    private Map<Integer, Held> entries() {
      Map<String, Value> values = ports.values(graph);
      Map<Integer, Held> entries = new HashMap<>();
      for (int input : main.inputs()) {
        StoredTensor tensor = main.tensors().get(input);
        Value value = values.get(tensor.name());
        if (value != null && tensor.isQuantised()) {
          NodeBuilder node = new NodeBuilder(graph, Names.clean(tensor.name()), false);
          Grid grid = tensor.codes().grid();
          Value codes = Quantization.quantized(node, value, grid, ElementType.FLOAT32, true);
          value = Quantization.dequantized(node, codes, grid, ElementType.FLOAT32);
          value = value instanceof Computed x ? node.finished(x.next(x.tensor()), 0, false) : value;
        }
        if (value != null) {
          entries.put(input, new Held(value, false));
        }
      }
      return entries;
    }
  }
}
