package org.hexagondiff.diff;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Opaque;
import org.hexagondiff.model.Outline;
import org.hexagondiff.model.SampledInputs;

/** Inputs for a model where the user gives none. They are the same in every call. */
final class SeededInputs {
  private static final int REAL = 0;

  /** A wide integer that names no table's row, such as a mask. It is 0 or, mostly, 1. */
  private static final int FLAG = Integer.MAX_VALUE;

  /** As many whole numbers from 0 on as every narrow type holds. */
  private static final int CODES = 128;

  /** The ranges from which real numbers are drawn, in turn. */
  private static final double[][] RANGES = {{-1, 1}, {0, 1}, {-4, 4}};

  private SeededInputs() {}

  static List<double[]> of(NormalForm form, int count) {
    int[] choices = choices(form);
    Random random = new Random(1);
    List<double[]> inputs = new ArrayList<>();
    for (int k = 0; k < count; k++) {
      double[] range = RANGES[k % RANGES.length];
      double[] input = new double[choices.length];
      for (int j = 0; j < input.length; j++) {
        input[j] =
            switch (choices[j]) {
              case REAL -> (float) random.nextDouble(range[0], range[1]);
              case FLAG -> Math.min(1, random.nextInt(4));
              default -> random.nextInt(choices[j]);
            };
      }
      inputs.add(input);
    }
    return inputs;
  }

  /**
   * Refuses a user's sample whose ids name no row of their table. Negative ones count from its end.
   */
  static void requireRows(NormalForm form, List<double[]> samples) {
    int[] choices = choices(form);
    BitSet ids = SampledInputs.columns(form.outline.ofInputs().inputs());
    for (int k = 0; !ids.isEmpty() && k < samples.size(); k++) {
      double[] sample = samples.get(k);
      for (int j = ids.nextSetBit(0); j >= 0; j = ids.nextSetBit(j + 1)) {
        if (choices[j] != FLAG && (sample[j] >= choices[j] || sample[j] < -choices[j])) {
          throw new Refusal(
              "sample "
                  + k
                  + ": the id "
                  + (long) sample[j]
                  + " lies outside a table of "
                  + choices[j]
                  + " rows");
        }
      }
    }
  }

  /** For each input, how many whole numbers from 0 on it may be. */
  private static int[] choices(NormalForm form) {
    int[] choices = new int[form.layer(0).size()];
    int at = 0;
    for (Outline.End input : form.outline.inputs()) {
      boolean narrow = input.type().endsWith("8") || input.type().endsWith("16");
      int kind = input.type().contains("float") ? REAL : narrow ? CODES : FLAG;
      Arrays.fill(choices, at, at + input.size(), kind);
      at += input.size();
    }
    Row row = new Row();
    for (Step step : form.steps) {
      Opaque lookup = step.kind == Step.Kind.OPAQUE ? Step.opaque(step.layer) : null;
      String rows =
          lookup != null && lookup.isRunnable() ? lookup.attributes.get(Opaque.ROWS) : null;
      for (int j = 0; rows != null && j < step.rows(0); j++) {
        row.read(step, 0, j);
        if (row.count == 1 && row.labels[0] < choices.length) {
          int input = (int) row.labels[0];
          choices[input] = Math.min(choices[input], Integer.parseInt(rows));
        }
      }
    }
    return choices;
  }
}
