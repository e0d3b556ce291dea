package org.hexagondiff.onnx;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Choices;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.model.ModelPort.Use;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Names;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.StepFunctions;
import org.hexagondiff.tensor.Value;

/** A model's inputs: some held constant, and the others joined into the graph's first tensor. */
final class InputPorts {
  private static final int SHOWN = 8;
  private static final Set<ElementType> CODES =
      Set.of(ElementType.UINT8, ElementType.INT8, ElementType.UINT16, ElementType.INT16);

  private final Choices choices;
  private final MemoryBudget budget;
  private final Map<String, Wire.Port> ports = new LinkedHashMap<>();
  private final Map<String, Integer> symbols = new HashMap<>();
  private final Map<String, Constant> fixed = new HashMap<>();
  private final Map<String, Computed> free = new LinkedHashMap<>();

  /** {@code needed} are the steps behind the outputs that are read. */
  InputPorts(Wire.Graph graph, List<Step> needed, Choices choices, MemoryBudget budget) {
    this.choices = choices;
    this.budget = budget;
    for (Wire.Port port : graph.getInputList()) {
      ports.put(port.getName(), port);
    }
    ports.remove("");
    // Old exporters list the weights as inputs too.
    graph.getInitializerList().forEach(tensor -> ports.remove(tensor.getName()));
    if (ports.isEmpty()) {
      throw new Refusal("the model has no input");
    }
    for (String name : new TreeSet<>(choices.shapes().keySet())) {
      about(name, () -> shape(port(name)));
    }
    for (String name : new TreeSet<>(choices.fixed().keySet())) {
      about(name, () -> fixed.put(name, constant(port(name))));
    }
    for (Wire.Port port : varying(graph, needed)) {
      about(port.getName(), () -> free.put(port.getName(), variable(port)));
    }
    if (free.isEmpty()) {
      throw new Refusal("every input is fixed; leave one free");
    }
  }

  private void about(String name, Runnable action) {
    port(name);
    try {
      action.run();
    } catch (Refusal refusal) {
      throw new Refusal("the input " + Names.quoted(name) + ": " + refusal.getMessage(), refusal);
    }
  }

  private Wire.Port port(String name) {
    Wire.Port port = ports.get(name);
    if (port == null) {
      String all = Names.list(List.copyOf(ports.keySet()), SHOWN);
      throw new Refusal("no input is named " + Names.quoted(name) + "; it has " + all);
    }
    return port;
  }

  /**
   * Inputs keep their places whichever output is read. One that is not needed drops out only if it
   * could not vary anyway, or if the model has just one input in use.
   */
  private List<Wire.Port> varying(Wire.Graph graph, List<Step> needed) {
    Set<String> read = new HashSet<>();
    needed.forEach(step -> read.addAll(step.inputs()));
    Set<String> used = new HashSet<>();
    graph.getNodeList().forEach(node -> used.addAll(Step.of(node).inputs()));
    graph.getOutputList().forEach(output -> used.add(output.getName()));
    used.retainAll(ports.keySet());
    List<Wire.Port> varying = new ArrayList<>();
    for (Wire.Port port : ports.values()) {
      String name = port.getName();
      boolean counts =
          used.size() == 1 ? used.contains(name) : read.contains(name) || canVary(port);
      if ((counts || ports.size() == 1) && !fixed.containsKey(name)) {
        varying.add(port);
      }
    }
    return varying;
  }

  private boolean canVary(Wire.Port port) {
    try {
      variable(port);
      return true;
    } catch (Refusal cannot) {
      return false;
    }
  }

  private Computed variable(Wire.Port port) {
    ElementType type = ElementType.of(declared(port).getElement());
    if (!type.isFloating() && !CODES.contains(type)) {
      throw new Refusal(
          ("it holds " + type + ", and only floats and integers of 8 or 16 bits can vary;")
              + " hold it constant",
          Refusal.Needs.FIXED_INPUT);
    }
    int[] shape = shape(port);
    for (int a = 0; a < shape.length; a++) {
      if (shape[a] == 0 && a > 0) {
        throw new Refusal("axis " + a + " has no fixed size; give it one", Refusal.Needs.SHAPE);
      }
      shape[a] = Math.max(1, shape[a]);
    }
    Shapes.size(shape);
    return new Computed(type, shape, GraphBuilder.INPUT);
  }

  private Constant constant(Wire.Port port) {
    ElementType type = ElementType.of(declared(port).getElement());
    List<Double> given = choices.fixed().getOrDefault(port.getName(), List.of());
    double[] values = given.stream().mapToDouble(Double::doubleValue).toArray();
    for (double value : values) {
      if (!type.holds(value) || (!type.isFloating() && value != Math.rint(value))) {
        throw new Refusal("it holds " + type + ", which " + value + " is not");
      }
    }
    int[] shape = filled(port, values.length);
    return StepFunctions.cast(
        budget, new Constant(ElementType.FLOAT64, shape, values), type, false);
  }

  /** The number of values gives its size to one dynamic axis, or to the one after the batch. */
  private int[] filled(Wire.Port port, int count) {
    int[] shape = shape(port);
    int open = -1;
    for (int a = 0; a < shape.length; a++) {
      if (shape[a] == 0) {
        if (open > 0) {
          throw new Refusal("several axes have no fixed size; give them", Refusal.Needs.SHAPE);
        }
        open = a;
        shape[a] = 1;
      }
    }
    int size = Shapes.size(shape);
    if (open >= 0 && count > 0 && count % size == 0) {
      shape[open] = count / size;
      name(declared(port).getShape().getDimension(open), shape[open]);
    } else if (count != size) {
      throw new Refusal("its shape is " + text(shape(port)) + ", but " + count + " values fix it");
    }
    return shape;
  }

  /** An axis whose size is not known yet has 0. */
  private int[] shape(Wire.Port port) {
    Wire.Shape axes = declared(port).getShape();
    Shapes.requireRank(axes.getDimensionCount());
    int[] shape = new int[axes.getDimensionCount()];
    for (int a = 0; a < shape.length; a++) {
      Wire.Dimension axis = axes.getDimension(a);
      shape[a] =
          axis.getSize() > 0
              ? Shapes.dimension(axis.getSize())
              : symbols.getOrDefault(axis.getName(), 0);
    }
    List<Integer> asked = choices.shapes().get(port.getName());
    if (asked == null) {
      if (!declared(port).hasShape()) {
        throw new Refusal("it has no declared shape; give it one", Refusal.Needs.SHAPE);
      }
      return shape;
    }
    int[] given = asked.stream().mapToInt(Integer::intValue).toArray();
    Shapes.requireRank(given.length);
    boolean fits = given.length == shape.length || !declared(port).hasShape();
    for (int a = 0; fits && a < shape.length; a++) {
      fits = shape[a] == 0 || shape[a] == given[a];
    }
    if (!fits) {
      throw new Refusal("its shape is " + text(shape) + ", which " + text(given) + " does not fit");
    }
    for (int a = 0; a < shape.length; a++) {
      name(axes.getDimension(a), given[a]);
    }
    return given;
  }

  /** Axes of one name have one size. */
  private void name(Wire.Dimension axis, int size) {
    if (!axis.getName().isEmpty() && !axis.getName().equals("?")) {
      symbols.put(axis.getName(), size);
    }
  }

  private static Wire.TensorType declared(Wire.Port port) {
    if (!port.getType().hasTensor()) {
      throw new Refusal("it is not a tensor with a declared shape");
    }
    return port.getType().getTensor();
  }

  private static String text(int[] shape) {
    return Arrays.stream(shape)
        .mapToObj(size -> size == 0 ? "?" : Integer.toString(size))
        .collect(Collectors.joining(",", "[", "]"));
  }

  /** Starts the graph. */
  GraphBuilder graph() {
    long size = free.values().stream().mapToLong(Computed::size).sum();
    return new GraphBuilder(
        Names.clean(String.join(", ", free.keySet())), Shapes.dimension(size), budget);
  }

  /** Each input as the nodes see it. */
  Map<String, Value> values(GraphBuilder graph) {
    Map<String, Value> values = new HashMap<>(fixed);
    int offset = 0;
    for (Map.Entry<String, Computed> input : free.entrySet()) {
      String name = Names.clean(input.getKey());
      Computed part = input.getValue();
      if (free.size() > 1) {
        int start = offset;
        int[] sources = budget.ints(part.size());
        Arrays.setAll(sources, j -> start + j);
        part = part.next(graph.select(name, GraphBuilder.INPUT, sources));
        offset += part.size();
      }
      values.put(input.getKey(), NodeCall.entry(graph, name, part));
    }
    return values;
  }

  List<ModelPort> described() {
    List<ModelPort> described = new ArrayList<>();
    for (Wire.Port port : ports.values()) {
      String name = port.getName();
      Value value = free.containsKey(name) ? free.get(name) : fixed.get(name);
      Use use = value instanceof Constant ? Use.FIXED : Use.FREE;
      described.add(
          value == null ? Ports.declared(port, Use.UNUSED) : Ports.of(name, value, use, List.of()));
    }
    return List.copyOf(described);
  }
}
