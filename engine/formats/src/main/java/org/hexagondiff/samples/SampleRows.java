package org.hexagondiff.samples;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.hexagondiff.graph.Limits;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.DynamicAxis;
import org.hexagondiff.model.Layouts;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.tensor.Names;

/** Arrays that are cut into flat samples, each of which runs through all the arrays. Immutable. */
public final class SampleRows {
  private static final int SHOWN = 8;

  /** An array of {@code count} samples, which take turns in runs of {@code run} values. */
  private record Part(NumberArray array, int count, int run) {}

  private final List<Part> parts;

  private SampleRows(List<Part> parts) {
    this.parts = parts;
  }

  /** Cuts arrays that each run through all of a model's free inputs, one after another. */
  static SampleRows of(List<NumberArray> arrays, List<ModelPort> inputs) {
    ModelPort input = joined(inputs);
    if (arrays.size() == 1) {
      return new SampleRows(List.of(cut(arrays.get(0), input)));
    }
    long size = arrays.stream().mapToLong(NumberArray::size).sum();
    if (size > Limits.READING_BYTES / 2 / Double.BYTES) {
      throw new Refusal("its " + arrays.size() + " arrays do not fit in memory; save them as one");
    }
    ByteBuffer all = ByteBuffer.allocate((int) size * Double.BYTES);
    DoubleBuffer values = all.asDoubleBuffer();
    for (NumberArray array : arrays) {
      SampleRows rows = of(List.of(array), inputs);
      for (int sample = 0; sample < rows.count(); sample++) {
        values.put(rows.get(sample));
      }
    }
    List<Integer> shape = List.of((int) size / input.size(), input.size());
    return new SampleRows(
        List.of(new Part(NumberArray.ofDoubles(all, shape), shape.get(0), input.size())));
  }

  /** Cuts one such array. If there are labels, they name the values of each of its rows. */
  public static SampleRows of(
      NumberArray array, List<String> labels, List<ModelPort> inputs, Consumer<String> notes) {
    if (labels.isEmpty()) {
      return of(List.of(array), inputs);
    }
    if (array.size() % labels.size() != 0) {
      throw new Refusal(labels.size() + " labels do not fit an array of shape " + array.shape());
    }
    InputNames names = new InputNames(inputs);
    NumberArray ordered = names.ordered(array, labels);
    if (ordered.size() < array.size()) {
      noteUnused(labels.stream().filter(label -> !names.varies(label)).toList(), notes);
    }
    return of(List.of(ordered), inputs);
  }

  /**
   * Cuts an array for each input. An only array serves an only free one, unless it has another's
   * name.
   */
  public static SampleRows of(
      Collection<String> names,
      Function<String, NumberArray> arrays,
      List<ModelPort> inputs,
      Consumer<String> notes) {
    List<String> unused = new ArrayList<>(names);
    List<Part> parts = new ArrayList<>();
    List<ModelPort> free = free(inputs);
    boolean only = free.size() == 1 && names.size() == 1;
    if (only) {
      InputNames known = new InputNames(inputs);
      only = !known.knows(unused.get(0)) || known.varies(unused.get(0));
    }
    for (ModelPort input : free) {
      String name =
          only ? unused.get(0) : ModelPort.key(input.name(), names, ModelPort.names(inputs));
      if (name == null || !unused.remove(name)) {
        throw new Refusal(
            ("no array is named after the input " + Names.quoted(input.name()) + "; there are ")
                + (names.isEmpty() ? "none" : Names.list(List.copyOf(names), SHOWN)));
      }
      try {
        Part part = cut(arrays.apply(name), input);
        parts.add(part);
        if (part.count != parts.get(0).count) {
          throw new Refusal(
              "it holds " + part.count + " samples, but the first input's " + parts.get(0).count);
        }
      } catch (Refusal e) {
        throw new Refusal(Names.quoted(name) + ": " + e.getMessage(), e);
      }
    }
    noteUnused(unused, notes);
    return new SampleRows(parts);
  }

  private static void noteUnused(List<String> unused, Consumer<String> notes) {
    if (!unused.isEmpty()) {
      notes.accept("leaving out " + Names.list(unused, SHOWN) + ": no free input has that name");
    }
  }

  private static List<ModelPort> free(List<ModelPort> inputs) {
    List<ModelPort> free = new ArrayList<>();
    for (ModelPort input : inputs) {
      if (input.use() == ModelPort.Use.FREE) {
        free.add(input);
      }
    }
    return free;
  }

  /** Returns an only free input, or else one that stands for all free ones in a row. */
  static ModelPort joined(List<ModelPort> all) {
    List<ModelPort> inputs = free(all);
    int size = 0;
    for (ModelPort input : inputs) {
      size += input.size();
    }
    return inputs.size() == 1
        ? inputs.get(0)
        : new ModelPort("", "", List.of(size), ModelPort.Use.FREE, List.of());
  }

  /** Takes the array as one sample of the input's shape, or as several along one axis. */
  private static Part cut(NumberArray array, ModelPort input) {
    List<Integer> shape = array.shape();
    List<Integer> sample = new ArrayList<>(shape);
    int axis = 0;
    if (shape.size() == input.shape().size()
        && !shape.isEmpty()
        && shape.get(0).equals(input.shape().get(0))) {
      for (DynamicAxis dynamic : input.dynamic()) {
        boolean batch =
            dynamic.source() == DynamicAxis.Source.DEFAULT || DynamicAxis.isBatch(dynamic.name());
        axis = batch && axis == 0 ? dynamic.index() : axis;
      }
    }
    int count = shape.isEmpty() || array.size() == input.size() ? 1 : sample.remove(axis);
    String shapes = "the array has shape " + shape + ", but the model's input is " + input.shape();
    if (Layouts.size(sample) != input.size()) {
      throw new Refusal(shapes);
    }
    if (Layouts.conflict(sample, input.shape())) {
      throw new Refusal(shapes + "; transpose it to the model's layout");
    }
    for (DynamicAxis dynamic : input.dynamic()) {
      if (count > 1
          && dynamic.index() == axis
          && shape.size() == input.shape().size()
          && dynamic.source() == DynamicAxis.Source.ARRAY
          && DynamicAxis.isTime(dynamic.name())) {
        throw new Refusal(shapes + ", as another array has it; all must be equally long");
      }
    }
    if (count == 0) {
      throw new Refusal("there are no samples");
    }
    return new Part(array, count, (int) Layouts.size(sample.subList(axis, sample.size())));
  }

  public int count() {
    return parts.get(0).count;
  }

  /** Returns one of them, row-major, in a new array. */
  public double[] get(int sample) {
    Objects.checkIndex(sample, count());
    int size = 0;
    for (Part part : parts) {
      size += part.array.size() / part.count;
    }
    double[] values = new double[size];
    int filled = 0;
    for (Part part : parts) {
      int end = part.array.size();
      for (int start = sample * part.run; start < end; start += part.count * part.run) {
        for (int i = 0; i < part.run; i++) {
          values[filled++] = part.array.get(start + i);
        }
      }
    }
    return values;
  }
}
