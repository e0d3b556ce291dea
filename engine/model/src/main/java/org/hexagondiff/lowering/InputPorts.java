package org.hexagondiff.lowering;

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
import org.hexagondiff.model.DeclaredInput;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.model.ModelPort.Use;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Names;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.StepFunctions;
import org.hexagondiff.tensor.Value;

/** A model's inputs: some held constant, and the others joined into the graph's first tensor. */
public final class InputPorts {
  private static final int SHOWN = 8;
  private static final Set<ElementType> CODES =
      Set.of(ElementType.UINT8, ElementType.INT8, ElementType.UINT16, ElementType.INT16);

  private final Choices choices;
  private final MemoryBudget budget;
  private final Map<String, DeclaredInput> ports = new LinkedHashMap<>();
  private final Map<String, Integer> symbols = new HashMap<>();
  private final Map<String, Constant> fixed = new HashMap<>();
  private final Map<String, Computed> free = new LinkedHashMap<>();

  /**
   * @param used the names that any node or output of the model reads
   * @param read those behind the outputs that are wanted
   */
  public InputPorts(
      List<DeclaredInput> inputs,
      Set<String> used,
      Set<String> read,
      Choices choices,
      MemoryBudget budget) {
    this.choices = choices;
    this.budget = budget;
    for (DeclaredInput input : inputs) {
      ports.put(input.name(), input);
    }
    if (ports.isEmpty()) {
      throw new Refusal("the model has no input");
    }
    for (String name : new TreeSet<>(choices.shapes().keySet())) {
      about(name, () -> shape(port(name)));
    }
    for (String name : new TreeSet<>(choices.fixed().keySet())) {
      about(name, () -> fixed.put(name, constant(port(name))));
    }
    for (DeclaredInput port : varying(new HashSet<>(used), read)) {
      about(port.name(), () -> free.put(port.name(), variable(port)));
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

  private DeclaredInput port(String name) {
    DeclaredInput port = ports.get(name);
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
  private List<DeclaredInput> varying(Set<String> used, Set<String> read) {
    used.retainAll(ports.keySet());
    List<DeclaredInput> varying = new ArrayList<>();
    for (DeclaredInput port : ports.values()) {
      String name = port.name();
      boolean counts =
          used.size() == 1 ? used.contains(name) : read.contains(name) || canVary(port);
      if ((counts || ports.size() == 1) && !fixed.containsKey(name)) {
        varying.add(port);
      }
    }
    return varying;
  }

  private boolean canVary(DeclaredInput port) {
    try {
      variable(port);
      return true;
    } catch (Refusal cannot) {
      return false;
    }
  }

  private Computed variable(DeclaredInput port) {
    ElementType type = type(port);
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

  private Constant constant(DeclaredInput port) {
    ElementType type = type(port);
    List<Double> given = choices.fixed().getOrDefault(port.name(), List.of());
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
  private int[] filled(DeclaredInput port, int count) {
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
      name(axes(port).get(open), shape[open]);
    } else if (count != size) {
      throw new Refusal("its shape is " + text(shape(port)) + ", but " + count + " values fix it");
    }
    return shape;
  }

  /** An axis whose size is not known yet has 0. */
  private int[] shape(DeclaredInput port) {
    List<DeclaredInput.Axis> axes = axes(port);
    Shapes.requireRank(axes.size());
    int[] shape = new int[axes.size()];
    for (int a = 0; a < shape.length; a++) {
      DeclaredInput.Axis axis = axes.get(a);
      shape[a] =
          axis.size() > 0 ? Shapes.dimension(axis.size()) : symbols.getOrDefault(axis.name(), 0);
    }
    List<Integer> asked = choices.shapes().get(port.name());
    if (asked == null) {
      if (port.axes() == null) {
        throw new Refusal("it has no declared shape; give it one", Refusal.Needs.SHAPE);
      }
      return shape;
    }
    int[] given = asked.stream().mapToInt(Integer::intValue).toArray();
    Shapes.requireRank(given.length);
    boolean fits = given.length == shape.length || port.axes() == null;
    for (int a = 0; fits && a < shape.length; a++) {
      fits = shape[a] == 0 || shape[a] == given[a];
    }
    if (!fits) {
      throw new Refusal("its shape is " + text(shape) + ", which " + text(given) + " does not fit");
    }
    for (int a = 0; a < shape.length; a++) {
      name(axes.get(a), given[a]);
    }
    return given;
  }

  /** Axes of one name have one size. */
  private void name(DeclaredInput.Axis axis, int size) {
    if (!axis.name().isEmpty()) {
      symbols.put(axis.name(), size);
    }
  }

  private static List<DeclaredInput.Axis> axes(DeclaredInput port) {
    return port.axes() == null ? List.of() : port.axes();
  }

  private static ElementType type(DeclaredInput port) {
    for (ElementType type : ElementType.values()) {
      if (type.toString().equals(port.type())) {
        return type;
      }
    }
    throw new Refusal("it is no tensor of numbers, but has the type " + port.type());
  }

  private static String text(int[] shape) {
    return Arrays.stream(shape)
        .mapToObj(size -> size == 0 ? "?" : Integer.toString(size))
        .collect(Collectors.joining(",", "[", "]"));
  }

  /** Starts the graph. */
  public GraphBuilder graph() {
    long size = free.values().stream().mapToLong(Computed::size).sum();
    return new GraphBuilder(
        Names.clean(String.join(", ", free.keySet())), Shapes.dimension(size), budget);
  }

  /** Each input as the nodes see it. */
  public Map<String, Value> values(GraphBuilder graph) {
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
      values.put(input.getKey(), NodeBuilder.entry(graph, name, part));
    }
    return values;
  }

  public List<ModelPort> described() {
    List<ModelPort> described = new ArrayList<>();
    for (DeclaredInput port : ports.values()) {
      String name = port.name();
      Value value = free.containsKey(name) ? free.get(name) : fixed.get(name);
      Use use = value == null ? Use.UNUSED : value instanceof Constant ? Use.FIXED : Use.FREE;
      List<Integer> shape =
          value == null
              ? axes(port).stream().map(axis -> Math.max(1, axis.size())).toList()
              : Arrays.stream(value.shape()).boxed().toList();
      described.add(new ModelPort(name, port.type(), shape, use, List.of()));
    }
    return List.copyOf(described);
  }
}
