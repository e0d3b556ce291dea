package org.hexagondiff.samples;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Flat samples of one size. Thread safe. */
public interface SampleRows {
  int count();

  /** Returns one of them, row-major, in a new array. */
  double[] get(int sample);

  /** Cuts an array into samples as if it were a .npy file. */
  static SampleRows of(double[] values, List<Integer> shape, Map<String, List<Integer>> inputs) {
    return NpyArray.samples(values, shape, Layouts.joinedShape(inputs));
  }

  /** Cuts arrays into samples as if they were an .npz file. */
  static SampleRows of(
      Map<String, double[]> values,
      Map<String, List<Integer>> shapes,
      Map<String, List<Integer>> inputs,
      Consumer<String> notes) {
    return NamedArrays.of(
        List.copyOf(values.keySet()),
        (name, input) ->
            NpyArray.samples(
                Objects.requireNonNull(values.get(name)), shapes.getOrDefault(name, input), input),
        inputs,
        notes);
  }

  /** Samples in arrays that nothing else changes. */
  record InMemory(List<double[]> rows) implements SampleRows {
    @Override
    public int count() {
      return rows.size();
    }

    @Override
    public double[] get(int sample) {
      return rows.get(sample).clone();
    }
  }
}
