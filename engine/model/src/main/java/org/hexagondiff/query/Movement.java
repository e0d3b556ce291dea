package org.hexagondiff.query;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Prefix;
import org.hexagondiff.graph.Scaling;
import org.hexagondiff.graph.SparseRows;

/**
 * The inputs that a sample reaches as a few parameters vary, each within its interval, and as each
 * input then moves within a radius of its own. All of it is exact, in real numbers.
 */
public final class Movement {
  private static final String NAME = "region";

  /**
   * A number that adds itself times a direction to the input.
   *
   * @param parts vectors whose real sum is the direction
   */
  public record Parameter(Prefix.Label label, double lower, double upper, List<double[]> parts) {}

  /** The product of two parameters, given by their places, as a further coefficient. */
  public record CrossTerm(int left, int right, List<double[]> parts) {}

  private final double[] sample;
  private final double[] radii;
  private final List<Parameter> parameters;
  private final List<CrossTerm> crossTerms;

  /** Nobody writes to the arrays afterwards. */
  public Movement(
      double[] sample, double[] radii, List<Parameter> parameters, List<CrossTerm> crossTerms) {
    this.sample = sample;
    this.radii = radii;
    this.parameters = List.copyOf(parameters);
    this.crossTerms = List.copyOf(crossTerms);
  }

  /** Vectors whose real sum is {@code to - from}, which a double may not hold. */
  public static List<double[]> difference(double[] to, double[] from) {
    double[] rounded = new double[to.length];
    double[] rest = new double[to.length];
    for (int i = 0; i < to.length; i++) {
      rounded[i] = to[i] - from[i];
      rest[i] = errorOfSum(to[i], -from[i]);
    }
    return List.of(rounded, rest);
  }

  public double sample(int input) {
    return sample[input];
  }

  public boolean hasParameters() {
    return !parameters.isEmpty();
  }

  /** The box of the parameters, and then of the own move of each input that has a radius. */
  public Box box() {
    double[] free = Arrays.stream(radii).filter(radius -> radius > 0).toArray();
    double[] lower = new double[parameters.size() + free.length];
    double[] upper = new double[lower.length];
    for (int k = 0; k < lower.length; k++) {
      boolean named = k < parameters.size();
      lower[k] = named ? parameters.get(k).lower() : -free[k - parameters.size()];
      upper[k] = named ? parameters.get(k).upper() : free[k - parameters.size()];
    }
    return new Box(lower, upper);
  }

  /** A box of inputs that holds them all. Without parameters it is the smallest one of doubles. */
  public Box hull() {
    double[] lower = new double[sample.length];
    double[] upper = new double[sample.length];
    for (int i = 0; i < sample.length; i++) {
      lower[i] = 0 - reach(i, -1);
      upper[i] = reach(i, 1);
    }
    return new Box(lower, upper);
  }

  /** A limit on {@code sign} times an input. */
  private double reach(int i, double sign) {
    double reach = sumUp(sign * sample[i], radii[i]);
    for (Parameter parameter : parameters) {
      for (double[] part : parameter.parts()) {
        double slope = sign * part[i];
        reach = sumUp(reach, productUp(slope, slope > 0 ? parameter.upper() : parameter.lower()));
      }
    }
    for (CrossTerm term : crossTerms) {
      double size = productUp(size(term.left()), size(term.right()));
      for (double[] part : term.parts()) {
        reach = sumUp(reach, productUp(Math.abs(part[i]), size));
      }
    }
    return reach;
  }

  private double size(int parameter) {
    return Math.max(-parameters.get(parameter).lower(), parameters.get(parameter).upper());
  }

  /** The layers from {@link #box} to the input, which is at last clamped to the limits. */
  public Prefix prefix(double lowest, double highest) {
    GraphBuilder builder = new GraphBuilder(box().size());
    int input = builder.add(NAME, linearPart(builder));
    for (CrossTerm term : crossTerms) {
      input = builder.sum(NAME, input, builder.add(NAME, crossPart(builder, term)));
    }
    // One side at a time, since the distance between the limits need not be a double.
    Box hull = hull();
    if (Arrays.stream(hull.lower()).anyMatch(value -> value < lowest)) {
      input = new Scaling(builder, NAME).clip(input, new double[] {lowest}, null);
    }
    if (Arrays.stream(hull.upper()).anyMatch(value -> value > highest)) {
      input = new Scaling(builder, NAME).clip(input, null, new double[] {highest});
    }
    return new Prefix(
        builder.build(input), parameters.stream().map(Parameter::label).toList(), lowest, highest);
  }

  private Layer linearPart(GraphBuilder builder) {
    List<double[]> parts = new ArrayList<>();
    parameters.forEach(parameter -> parts.addAll(parameter.parts()));
    SparseRows rows =
        new SparseRows(builder.budget(), sample.length, (parts.size() + 1L) * sample.length);
    int own = parameters.size();
    for (int i = 0; i < sample.length; i++) {
      // The first term says where a neuron lies, which its own move does best.
      rows.term(radii[i] > 0 ? own++ : -1, 1);
      for (int k = 0; k < parameters.size(); k++) {
        for (double[] part : parameters.get(k).parts()) {
          // A scale's terms stand where the sample is zero too, so that all samples are wired
          // alike.
          if (part == sample) {
            rows.entry(k, part[i]);
          } else {
            rows.term(k, part[i]);
          }
        }
      }
      rows.endRow(sample[i]);
    }
    return rows.over(GraphBuilder.INPUT);
  }

  private Layer crossPart(GraphBuilder builder, CrossTerm term) {
    int left = builder.select(NAME, GraphBuilder.INPUT, new int[] {term.left()});
    int right = builder.select(NAME, GraphBuilder.INPUT, new int[] {term.right()});
    int product =
        builder.add(NAME, new Layer.Product(left, right, 1, 1, 1, 1, Double.POSITIVE_INFINITY));
    SparseRows rows =
        new SparseRows(builder.budget(), sample.length, (long) term.parts().size() * sample.length);
    for (int i = 0; i < sample.length; i++) {
      for (double[] part : term.parts()) {
        rows.term(0, part[i]);
      }
      rows.endRow(0);
    }
    return rows.over(product);
  }

  private static double productUp(double a, double b) {
    return a == 0 || b == 0 ? 0 : Math.abs(a) == 1 || Math.abs(b) == 1 ? a * b : Math.nextUp(a * b);
  }

  /** The least double that is not below the real sum. */
  public static double sumUp(double a, double b) {
    return errorOfSum(a, b) > 0 ? Math.nextUp(a + b) : a + b;
  }

  /** What the rounded sum lacks, exactly, by Knuth's two-sum. */
  private static double errorOfSum(double a, double b) {
    double sum = a + b;
    double partOfB = sum - a;
    return (a - (sum - partOfB)) + (b - partOfB);
  }
}
