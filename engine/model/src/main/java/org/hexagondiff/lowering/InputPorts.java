package org.hexagondiff.lowering;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Choices;
import org.hexagondiff.model.DeclaredInput;
import org.hexagondiff.model.InputShapes;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.model.ModelPort.Use;
import org.hexagondiff.model.SampledInputs;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Names;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.StepFunctions;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** A model's inputs: some held constant, and the others joined into the graph's first tensor. */
public final class InputPorts {
  private static final int SHOWN = 8;
  private static final Set<ElementType> CODES =
      Set.of(ElementType.UINT8, ElementType.INT8, ElementType.UINT16, ElementType.INT16);

  private final MemoryBudget budget;
  private final boolean isForOutline;
  private final Map<String, DeclaredInput> ports = new LinkedHashMap<>();
  private final InputShapes shapes;
  private final Map<String, Constant> fixed = new HashMap<>();
  private final Map<String, Computed> free = new LinkedHashMap<>();

  /** The free inputs that nodes see as constants. */
  private final Map<String, Constant> sampled = new HashMap<>();

  /** What is added to an inner tensor. It follows the free inputs. */
  private @Nullable ModelPort move;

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
    this(inputs, used, read, choices, null, budget);
  }

  /**
   * Given the {@code usual} shapes of samples, these are the inputs of an outline: no axis is left
   * open, and integers of any width are free.
   */
  public InputPorts(
      List<DeclaredInput> inputs,
      Set<String> used,
      Set<String> read,
      Choices choices,
      @Nullable Map<String, List<Integer>> usual,
      MemoryBudget budget) {
    this.budget = budget;
    isForOutline = usual != null;
    for (DeclaredInput input : inputs) {
      ports.put(input.name(), input);
    }
    if (ports.isEmpty()) {
      throw new Refusal("the model has no input");
    }
    shapes = new InputShapes(inputs);
    for (String name : choices.inputs()) {
      if (!ports.containsKey(name) && !choices.forPair()) {
        String all = Names.list(List.copyOf(ports.keySet()), SHOWN);
        throw new Refusal("no input is named " + Names.quoted(name) + "; it has " + all);
      }
    }
    each(choices.shapes(), shapes::state);
    each(choices.fixed(), shapes::fix);
    each(choices.fixed(), (port, array) -> fixed.put(port.name(), constant(port, array.values())));
    Set<String> inUse = new HashSet<>(used);
    inUse.retainAll(ports.keySet());
    each(samples(choices.samples(), inUse), shapes::follow);
    each(usual == null ? Map.of() : usual, shapes::follow);
    each(counterparts(choices.counterparts()), shapes::copy);
    for (DeclaredInput port : varying(inUse, read)) {
      about(port, () -> free.put(port.name(), variable(port)));
      if (!isForOutline && ModelPort.isSampled(port.type())) {
        about(port, () -> sampled.put(port.name(), held(port, choices.held().get(port.name()))));
      }
    }
    if (free.isEmpty()) {
      throw new Refusal("every input is fixed; leave one free");
    }
  }

  /** Applies what is said of inputs by their names, in the model's order. */
  private <T> void each(Map<String, T> said, BiConsumer<DeclaredInput, T> action) {
    for (DeclaredInput port : ports.values()) {
      T value = said.get(port.name());
      if (value != null) {
        about(port, () -> action.accept(port, value));
      }
    }
  }

  private static void about(DeclaredInput port, Runnable action) {
    try {
      action.run();
    } catch (Refusal refusal) {
      throw new Refusal(
          "the input " + Names.quoted(port.name()) + ": " + refusal.getMessage(), refusal);
    }
  }

  /** An only array serves an only free input, whatever their names. */
  private Map<String, List<Integer>> samples(Map<String, List<Integer>> arrays, Set<String> used) {
    List<String> names = new ArrayList<>(used);
    names.removeAll(fixed.keySet());
    return arrays.size() == 1 && names.size() == 1
        ? Map.of(names.get(0), arrays.values().iterator().next())
        : byInput(arrays);
  }

  private Map<String, List<Integer>> byInput(Map<String, List<Integer>> shapesByKey) {
    Map<String, List<Integer>> found = new HashMap<>();
    for (String name : ports.keySet()) {
      String key = ModelPort.key(name, shapesByKey.keySet(), ports.keySet());
      if (key != null) {
        found.put(name, shapesByKey.get(key));
      }
    }
    return found;
  }

  /**
   * The shapes of the other model's inputs, by ours: namesakes, or else those in the same places.
   */
  private Map<String, List<Integer>> counterparts(List<ModelPort> theirs) {
    Map<String, List<Integer>> named = new HashMap<>();
    List<List<Integer>> placed = new ArrayList<>();
    for (ModelPort port : theirs) {
      if (port.use() == Use.FREE) {
        named.put(port.name(), port.shape());
      }
      if (port.use() != Use.FIXED) {
        placed.add(port.shape());
      }
    }
    Map<String, List<Integer>> found = byInput(named);
    List<String> ours = new ArrayList<>(ports.keySet());
    ours.removeAll(fixed.keySet());
    for (int k = 0;
        found.size() < ours.size() && ours.size() == placed.size() && k < ours.size();
        k++) {
      found.putIfAbsent(ours.get(k), placed.get(k));
    }
    return found;
  }

  /**
   * Inputs keep their places whichever output is read. One that is not needed drops out only if it
   * could not vary anyway, or if the model has just one input in use.
   */
  private List<DeclaredInput> varying(Set<String> used, Set<String> read) {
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
      return isForOutline || !ModelPort.isSampled(port.type());
    } catch (Refusal cannot) {
      return false;
    }
  }

  private Computed variable(DeclaredInput port) {
    ElementType type = type(port);
    if (!type.isFloating()
        && !CODES.contains(type)
        && !ModelPort.isSampled(port.type())
        && !isForOutline) {
      throw new Refusal(
          ("it holds " + type + ", and only floats and integers of 8 or 16 bits can vary;")
              + " hold it constant",
          Refusal.Needs.FIXED_INPUT);
    }
    return new Computed(type, shape(port), GraphBuilder.INPUT);
  }

  private Constant held(DeclaredInput port, @Nullable List<Double> values) {
    if (values != null) {
      return constant(port, values);
    }
    List<Double> standIns = new ArrayList<>();
    int size = Shapes.size(shape(port));
    budget.spend(4L * Double.BYTES * size);
    for (int j = 0; j < size; j++) {
      standIns.add(SampledInputs.standIn(port.name(), port.type(), j));
    }
    return constant(port, standIns);
  }

  private Constant constant(DeclaredInput port, List<Double> array) {
    ElementType type = type(port);
    double[] values = array.stream().mapToDouble(Double::doubleValue).toArray();
    for (double value : values) {
      if (!type.holds(value) || (!type.isFloating() && value != Math.rint(value))) {
        throw new Refusal("it holds " + type + ", which " + value + " is not");
      }
    }
    int[] shape = shape(port);
    return StepFunctions.cast(
        budget, new Constant(ElementType.FLOAT64, shape, values), type, false);
  }

  private int[] shape(DeclaredInput port) {
    int[] shape =
        shapes.port(port, Use.FREE).shape().stream().mapToInt(Integer::intValue).toArray();
    Shapes.size(shape);
    return shape;
  }

  private static ElementType type(DeclaredInput port) {
    for (ElementType type : ElementType.values()) {
      if (type.toString().equals(port.type())) {
        return type;
      }
    }
    throw new Refusal("it is no tensor of numbers, but has the type " + port.type());
  }

  /** The names of the inputs whose constants are one sample's. */
  public Set<String> sampled() {
    return sampled.keySet();
  }

  /** Makes room for the move of an inner tensor that is like this one, before the graph starts. */
  public void addMove(String tensor, Value like) {
    String type = like.type() == ElementType.FLOAT64 ? "float64" : "float32";
    move =
        new ModelPort(
            tensor, type, Arrays.stream(like.shape()).boxed().toList(), Use.FREE, List.of());
  }

  /** The move as a tensor of this one's type and shape. */
  public Computed move(GraphBuilder graph, Value like) {
    ModelPort port = Objects.requireNonNull(move);
    int start = graph.size(GraphBuilder.INPUT) - port.size();
    int[] sources = budget.ints(port.size(), j -> start + j);
    return new Computed(
        like.type(),
        like.shape(),
        graph.select(Names.clean(port.name()), GraphBuilder.INPUT, sources));
  }

  /** Starts the graph. */
  public GraphBuilder graph() {
    long size = move == null ? 0 : move.size();
    for (Computed input : free.values()) {
      size += input.size();
    }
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
      if (sampled.containsKey(input.getKey())) {
        values.put(input.getKey(), sampled.get(input.getKey()));
        offset += part.size();
        continue;
      }
      if (free.size() > 1 || move != null) {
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
      if (free.containsKey(name) || fixed.containsKey(name)) {
        described.add(shapes.port(port, free.containsKey(name) ? Use.FREE : Use.FIXED));
      } else {
        described.add(port.unsized(Use.UNUSED));
      }
    }
    if (move != null) {
      described.add(move);
    }
    return List.copyOf(described);
  }
}
