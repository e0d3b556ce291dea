package org.hexagondiff.diff;

import java.util.Random;
import org.hexagondiff.model.Opaque;
import org.hexagondiff.model.Outline;

/** Inputs for the first model where the user gives none. They are the same in every run. */
public final class SeededInputs {
  private static final int CODES = 128;

  private final Random random = new Random(1);

  /** For each input, how many whole numbers from 0 on it may be; 0 for a real number. */
  private final int[] choices;

  /** Whether it is a wide integer that names no table's row, such as a mask. That is 1. */
  private final boolean[] flags;

  public SeededInputs(Comparison comparison) {
    NormalForm form = comparison.first;
    choices = new int[form.layer(0).size()];
    flags = new boolean[choices.length];
    int at = 0;
    for (Outline.End input : form.outline.inputs()) {
      boolean real = input.type().contains("float");
      for (int end = at + input.size(); at < end; at++) {
        choices[at] = real ? 0 : CODES;
        flags[at] = !real && !input.type().endsWith("8") && !input.type().endsWith("16");
      }
    }
    Row row = new Row();
    for (Step step : form.steps) {
      Opaque lookup = step.kind == Step.Kind.OPAQUE ? Step.opaque(step.layer) : null;
      int rows =
          lookup != null && lookup.isRunnable()
              ? Integer.parseInt(lookup.attributes.getOrDefault(Opaque.ROWS, "0"))
              : 0;
      for (int j = 0; rows > 0 && j < step.rows(0); j++) {
        row.read(step, 0, j);
        if (row.count == 1 && row.labels[0] < choices.length) {
          int input = (int) row.labels[0];
          choices[input] = flags[input] ? rows : Math.min(choices[input], rows);
          flags[input] = false;
        }
      }
    }
  }

  /** Real numbers are drawn from [-1, 1], from [0, 1] and from [-4, 4] in turn. */
  public double[] next(int number) {
    double width = number % 3 == 2 ? 4 : 1;
    double least = number % 3 == 1 ? 0 : -width;
    double[] input = new double[choices.length];
    for (int j = 0; j < input.length; j++) {
      double real = (float) (least + (width - least) * random.nextDouble());
      input[j] = flags[j] ? 1 : choices[j] > 0 ? random.nextInt(choices[j]) : real;
    }
    return input;
  }
}
