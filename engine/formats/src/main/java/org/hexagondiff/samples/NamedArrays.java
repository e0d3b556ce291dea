package org.hexagondiff.samples;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.hexagondiff.graph.Refusal;

/** Samples that have an array for each of the model's inputs. */
record NamedArrays(List<NpyArray> arrays) implements SampleRows {
  /** Cuts the array of a name into samples for an input. */
  interface Source {
    NpyArray samples(String name, List<Integer> inputShape);
  }

  /** An only array serves an only input, whatever their names. */
  static NamedArrays of(
      List<String> names,
      Source source,
      Map<String, List<Integer>> inputs,
      Consumer<String> notes) {
    List<String> unused = new ArrayList<>(names);
    List<NpyArray> arrays = new ArrayList<>();
    for (Map.Entry<String, List<Integer>> input : inputs.entrySet()) {
      String name = inputs.size() == 1 && names.size() == 1 ? names.get(0) : input.getKey();
      if (!unused.remove(name)) {
        throw new Refusal(
            "no array is named after the input "
                + CellText.quoted(name)
                + "; there are "
                + CellText.quoted(names));
      }
      try {
        arrays.add(sameCount(source.samples(name, input.getValue()), arrays));
      } catch (Refusal e) {
        throw new Refusal(CellText.quoted(name) + ": " + e.getMessage(), e);
      }
    }
    if (!unused.isEmpty()) {
      notes.accept("leaving out " + CellText.quoted(unused) + ": no free input has that name");
    }
    return new NamedArrays(arrays);
  }

  @Override
  public int count() {
    return arrays.get(0).count();
  }

  @Override
  public double[] get(int sample) {
    List<double[]> parts = new ArrayList<>();
    for (NpyArray array : arrays) {
      parts.add(array.get(sample));
    }
    return Layouts.joined(parts);
  }

  private static NpyArray sameCount(NpyArray array, List<NpyArray> earlier) {
    if (!earlier.isEmpty() && earlier.get(0).count() != array.count()) {
      throw new Refusal(
          "the number of samples is "
              + array.count()
              + ", but the first input's is "
              + earlier.get(0).count());
    }
    return array;
  }
}
