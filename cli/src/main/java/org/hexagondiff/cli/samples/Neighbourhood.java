package org.hexagondiff.cli.samples;

import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Region;

/**
 * The box around a sample.
 *
 * @param radius how far each input may move
 * @param lowest the least value of any input, or negative infinity
 * @param highest the greatest value of any input, or infinity
 */
public record Neighbourhood(double radius, double lowest, double highest) {
  /** Returns the smallest box of doubles that holds the exact one. */
  public Region of(double[] sample) {
    double[] lower = new double[sample.length];
    double[] upper = new double[sample.length];
    for (int i = 0; i < sample.length; i++) {
      if (!Double.isFinite(sample[i])) {
        throw new InvalidInputException("input " + i + " is " + sample[i]);
      }
      lower[i] = Math.max(lowest, 0 - sumUp(-sample[i], radius));
      upper[i] = Math.min(highest, sumUp(sample[i], radius));
      if (lower[i] > upper[i]) {
        throw new InvalidInputException(
            ("input " + i + " is " + sample[i] + ", outside --clip, so the box is empty")
                + "; are the samples scaled as the model expects?");
      }
    }
    return Region.box(lower, upper);
  }

  /** Knuth's two-sum gives the exact rounding error, and so its direction. */
  private static double sumUp(double a, double b) {
    double sum = a + b;
    double partOfB = sum - a;
    double error = (a - (sum - partOfB)) + (b - partOfB);
    return error > 0 ? Math.nextUp(sum) : sum;
  }
}
