package org.hexagondiff.model;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.DeclaredInput.Axis;
import org.hexagondiff.model.DynamicAxis.Source;
import org.hexagondiff.tensor.Names;
import org.jspecify.annotations.Nullable;

/**
 * Gives the dynamic axes of a model's inputs their sizes. Each step sizes what the steps before
 * left open, and with an axis all others of its name. A batch axis that none sizes is 1.
 */
public final class InputShapes {
  private record Size(int length, Source source) {}

  /** By {@link #place}, and by {@link #symbol}. */
  private final Map<String, Size> sizes = new HashMap<>();

  private final Set<String> batches = new HashSet<>();

  /** For the inputs that do not declare it. */
  private final Map<String, Integer> ranks = new HashMap<>();

  public InputShapes(Collection<DeclaredInput> inputs) {
    for (DeclaredInput input : inputs) {
      int batch = batchAxis(input);
      if (batch >= 0) {
        batches.add(symbol(input, batch));
      }
    }
  }

  /** Returns whether inputs that have their sizes would get the same for other samples. */
  public static boolean stay(List<ModelPort> ports, Map<String, List<Integer>> samples) {
    List<DeclaredInput> inputs = new ArrayList<>();
    int free = 0;
    boolean open = false;
    for (ModelPort port : ports) {
      List<Axis> axes = new ArrayList<>();
      for (int size : port.shape()) {
        axes.add(new Axis(size, ""));
      }
      for (DynamicAxis axis : port.dynamic()) {
        axes.set(axis.index(), new Axis(0, axis.name()));
        open |= axis.source() != Source.STATED;
      }
      inputs.add(new DeclaredInput(port.name(), port.type(), axes));
      free += port.use() == ModelPort.Use.FREE ? 1 : 0;
    }
    if (!open) {
      return true;
    }
    InputShapes shapes = new InputShapes(inputs);
    for (int k = 0; k < ports.size(); k++) {
      ModelPort port = ports.get(k);
      for (DynamicAxis axis : port.dynamic()) {
        if (axis.source() == Source.STATED
            || axis.source() == Source.COUNTERPART
            || port.use() == ModelPort.Use.FIXED) {
          shapes.settle(
              inputs.get(k), axis.index(), new Size(port.shape().get(axis.index()), axis.source()));
        }
      }
    }
    for (int k = 0; k < ports.size(); k++) {
      boolean only = free == 1 && samples.size() == 1 && ports.get(k).use() == ModelPort.Use.FREE;
      String key =
          only
              ? samples.keySet().iterator().next()
              : ModelPort.key(ports.get(k).name(), samples.keySet(), ModelPort.names(ports));
      List<Integer> array = key == null ? null : samples.get(key);
      if (array != null) {
        shapes.follow(inputs.get(k), array);
      }
    }
    for (int k = 0; k < ports.size(); k++) {
      for (DynamicAxis axis : ports.get(k).dynamic()) {
        Size size = shapes.size(inputs.get(k), axis.index());
        if (size == null
            ? axis.source() != Source.DEFAULT
            : size.source != axis.source()
                || size.length != ports.get(k).shape().get(axis.index())) {
          return false;
        }
      }
    }
    return true;
  }

  /** Takes the shape that the user states, which only the file's own numbers can contradict. */
  public void state(DeclaredInput input, List<Integer> shape) {
    if (input.axes() != null && !fits(input.axes(), shape)) {
      throw new Refusal("its shape is " + text(input) + ", which " + shape + " does not fit");
    }
    settle(input, shape, Source.STATED);
  }

  /** Takes the shape of the array at which an input is held. A flat one can size one axis. */
  public void fix(DeclaredInput input, Choices.Fixed array) {
    List<Axis> axes = axes(input);
    List<Integer> open = new ArrayList<>();
    for (int a = 0; a < axes.size(); a++) {
      if (size(input, a) == null) {
        open.add(a);
      }
    }
    if (!open.isEmpty() && array.doubt() != null) {
      throw new Refusal(array.doubt());
    }
    List<Integer> raised = new ArrayList<>(array.shape());
    raised.addAll(0, Collections.nCopies(Math.max(0, axes.size() - raised.size()), 1));
    boolean flat = Layouts.squeeze(raised).size() <= 1;
    if (fits(axes, raised) && (!flat || raised.equals(array.shape()))) {
      settle(input, raised, Source.ARRAY);
    } else if (flat && !open.isEmpty()) {
      if (open.size() > 1) {
        open.removeIf(a -> isBatch(input, a));
      }
      long others = 1;
      for (int a = 0; a < axes.size(); a++) {
        Size size = size(input, a);
        others *= size == null ? 1 : size.length;
      }
      if (open.size() == 1) {
        long length = Math.max(1, array.values().size() / others);
        settle(input, open.get(0), new Size((int) length, Source.ARRAY));
      }
    } else if (!open.isEmpty()) {
      throw misfit(text(input), array);
    }
    List<Integer> shape = port(input, ModelPort.Use.FIXED).shape();
    if (Layouts.size(shape) != array.values().size() || Layouts.conflict(shape, array.shape())) {
      throw misfit(open.isEmpty() ? shape.toString() : text(input), array);
    }
  }

  private static Refusal misfit(String shape, Choices.Fixed array) {
    return new Refusal(
        "its shape is " + shape + ", but an array of shape " + array.shape() + " fixes it");
  }

  /**
   * Takes the shape of an array of samples: one with an axis more than the input stacks whole
   * inputs, and one with as many stacks them along the batch axis. Any other says nothing.
   */
  public void follow(DeclaredInput input, List<Integer> array) {
    List<Axis> axes = axes(input);
    boolean stacked = array.size() == axes.size() + 1;
    List<Integer> shape = new ArrayList<>(stacked ? array.subList(1, array.size()) : array);
    if (!stacked && !shape.isEmpty() && !axes.isEmpty() && axes.get(0).size() == 1) {
      shape.set(0, 1);
    }
    if (!fits(axes, shape)) {
      return;
    }
    for (int a = 0; a < axes.size(); a++) {
      if (size(input, a) == null && (stacked || !isBatch(input, a))) {
        settle(input, a, new Size(shape.get(a), Source.ARRAY));
      }
    }
  }

  /** Takes the lengths of the other model's input. An axis that would be 1 anyway stays open. */
  public void copy(DeclaredInput input, List<Integer> shape) {
    for (int a = 0; fits(axes(input), shape) && a < shape.size(); a++) {
      if (size(input, a) == null && (shape.get(a) > 1 || !defaultsToOne(input, a))) {
        settle(input, a, new Size(shape.get(a), Source.COUNTERPART));
      }
    }
  }

  /** A first axis that runs along the sample is 1 too, unless the batch has another. */
  private boolean defaultsToOne(DeclaredInput input, int axis) {
    return isBatch(input, axis) || (axis == 0 && batchAxis(input) < 0);
  }

  /** Returns the input with its shape, and refuses one that has an axis left open. */
  public ModelPort port(DeclaredInput input, ModelPort.Use use) {
    if (input.axes() == null && !ranks.containsKey(input.name())) {
      throw needsShape("it has no declared shape", input, List.of(1, 16));
    }
    List<Axis> axes = axes(input);
    List<Integer> shape = new ArrayList<>();
    List<DynamicAxis> dynamic = new ArrayList<>();
    int open = -1;
    for (int a = 0; a < axes.size(); a++) {
      Size size = size(input, a);
      if (size == null) {
        boolean one = defaultsToOne(input, a);
        open = one || open >= 0 ? open : a;
        size = new Size(one ? 1 : 16, Source.DEFAULT);
      }
      shape.add(size.length);
      if (axes.get(a).size() == 0) {
        dynamic.add(new DynamicAxis(a, axes.get(a).name(), size.source));
      }
    }
    if (open >= 0) {
      throw needsShape("axis " + open + " of " + text(input) + " has no fixed size", input, shape);
    }
    return new ModelPort(
        input.name(), input.type(), List.copyOf(shape), use, List.of(), List.copyOf(dynamic));
  }

  private static Refusal needsShape(String why, DeclaredInput input, List<Integer> example) {
    return new Refusal(
        why + "; give it one, such as " + spelt(input.name(), example) + ",", Refusal.Needs.SHAPE);
  }

  /** Returns a shape as a user would state it, such as {@code x=1x16}. */
  public static String spelt(String input, List<Integer> shape) {
    return Names.clean(input)
        + "="
        + String.join("x", shape.stream().map(String::valueOf).toList());
  }

  /** The axis that is named a batch, or else a dynamic first one that is not named otherwise. */
  public int batchAxis(DeclaredInput input) {
    List<Axis> axes = axes(input);
    for (int a = 0; a < axes.size(); a++) {
      if (axes.get(a).size() == 0 && DynamicAxis.isBatch(axes.get(a).name())) {
        return a;
      }
    }
    boolean first = !axes.isEmpty() && axes.get(0).size() == 0;
    return first && !DynamicAxis.isTime(axes.get(0).name()) ? 0 : -1;
  }

  private boolean isBatch(DeclaredInput input, int axis) {
    return batches.contains(symbol(input, axis));
  }

  private @Nullable Size size(DeclaredInput input, int axis) {
    int declared = axes(input).get(axis).size();
    return declared > 0
        ? new Size(declared, Source.STATED)
        : sizes.getOrDefault(place(input, axis), sizes.get(symbol(input, axis)));
  }

  private void settle(DeclaredInput input, List<Integer> shape, Source source) {
    ranks.putIfAbsent(input.name(), shape.size());
    for (int a = 0; a < shape.size(); a++) {
      settle(input, a, new Size(shape.get(a), source));
    }
  }

  private void settle(DeclaredInput input, int axis, Size size) {
    sizes.putIfAbsent(place(input, axis), size);
    sizes.putIfAbsent(symbol(input, axis), size);
  }

  private static String place(DeclaredInput input, int axis) {
    return axis + " of " + input.name();
  }

  /** Runtimes let an input's two axes of one name differ, so each is a symbol of its own. */
  private String symbol(DeclaredInput input, int axis) {
    List<Axis> axes = axes(input);
    String name = axes.get(axis).name();
    int before = 0;
    for (Axis other : axes.subList(0, axis)) {
      before += other.name().equals(name) ? 1 : 0;
    }
    return name.isEmpty() ? place(input, axis) : before + " named " + name;
  }

  private List<Axis> axes(DeclaredInput input) {
    return input.axes() != null
        ? input.axes()
        : Collections.nCopies(ranks.getOrDefault(input.name(), 0), new Axis(0, ""));
  }

  private static boolean fits(List<Axis> axes, List<Integer> shape) {
    boolean fits = axes.size() == shape.size();
    for (int a = 0; fits && a < axes.size(); a++) {
      fits = axes.get(a).size() == 0 ? shape.get(a) > 0 : axes.get(a).size() == shape.get(a);
    }
    return fits;
  }

  private String text(DeclaredInput input) {
    List<String> axes = new ArrayList<>();
    for (Axis axis : axes(input)) {
      String name = axis.name().isEmpty() ? "?" : Names.clean(axis.name());
      axes.add(axis.size() > 0 ? Integer.toString(axis.size()) : name);
    }
    return axes.toString();
  }
}
