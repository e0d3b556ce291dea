package org.hexagondiff;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.hexagondiff.graph.Prefix.Label;
import org.hexagondiff.query.Movement;
import org.hexagondiff.query.Movement.CrossTerm;
import org.hexagondiff.query.Movement.Parameter;
import org.jspecify.annotations.Nullable;

/**
 * How far a sample may move. The sample is scaled; the shift, the directions and each input's own
 * move are added; and the result is clipped. Immutable: each {@code with} method returns a copy,
 * and throws {@link InvalidInputException} for a size that is negative or not finite.
 */
public final class Neighbourhood {
  private double radius;
  private double @Nullable [] radii;
  private double shift;
  private double scale;
  private List<double[]> directions = List.of();
  private double lowest = Double.NEGATIVE_INFINITY;
  private double highest = Double.POSITIVE_INFINITY;

  private Neighbourhood() {}

  /** Returns the neighbourhood that holds the sample alone. */
  public static Neighbourhood none() {
    return new Neighbourhood();
  }

  /** Lets each input move by itself, by up to this much. */
  public Neighbourhood withRadius(double radius) {
    return changed(copy -> copy.radius = size("the radius", radius));
  }

  /** Lets each input move by a radius of its own, on top of the common one. */
  public Neighbourhood withRadii(double[] radii) {
    double[] own = radii.clone();
    for (int i = 0; i < own.length; i++) {
      size("the radius of input " + i, own[i]);
    }
    return changed(copy -> copy.radii = own);
  }

  /** Lets all inputs move together by up to this much: the parameter {@code shift}. */
  public Neighbourhood withShift(double shift) {
    return changed(copy -> copy.shift = size("the shift", shift));
  }

  /** Multiplies all inputs by one factor within this of 1: the parameter {@code scale}. */
  public Neighbourhood withScale(double scale) {
    return changed(copy -> copy.scale = size("the scale", scale));
  }

  /** Adds each direction times a factor in [-1, 1]: the parameters {@code along_0} and so on. */
  public Neighbourhood withDirections(double[]... directions) {
    List<double[]> own = new ArrayList<>();
    for (double[] direction : directions) {
      own.add(finite("direction " + own.size() + ": ", direction));
    }
    return changed(copy -> copy.directions = own);
  }

  /** Moves every input that ends up outside these limits, which may be infinite, onto them. */
  public Neighbourhood withClip(double lowest, double highest) {
    if (!(lowest <= highest)) {
      throw new InvalidInputException("no input lies between " + lowest + " and " + highest);
    }
    return changed(
        copy -> {
          copy.lowest = lowest;
          copy.highest = highest;
        });
  }

  /**
   * Returns the region around a sample.
   *
   * @throws InvalidInputException if the sample is not finite, has another size than the radii or
   *     the directions, or has an input that cannot reach the clip's limits
   */
  public Region around(double[] sample) {
    return region(finite("", sample), null);
  }

  /** Returns the region around each sample, made when it is asked for. */
  public List<Region> around(Samples samples) {
    return regions(samples, false);
  }

  /**
   * Returns the region around the segment between two samples. The parameter {@code between} runs
   * from 0 at the first to 1 at the next.
   */
  public Region between(double[] sample, double[] next) {
    return region(finite("", sample), fitting("the next sample", finite("", next), sample));
  }

  /** Returns the region around the segment from each sample to the next: one fewer than they. */
  public List<Region> between(Samples samples) {
    if (samples.count() < 2) {
      throw new InvalidInputException("a segment needs two samples, but there is only one");
    }
    return regions(samples, true);
  }

  private List<Region> regions(Samples samples, boolean segments) {
    return new AbstractList<>() {
      @Override
      public Region get(int k) {
        try {
          Region region =
              segments ? between(samples.get(k), samples.get(k + 1)) : around(samples.get(k));
          return region.among(samples.count());
        } catch (InvalidInputException e) {
          throw new InvalidInputException("sample " + k + ": " + e.getMessage(), e);
        }
      }

      @Override
      public int size() {
        return samples.count() - (segments ? 1 : 0);
      }
    };
  }

  private Region region(double[] sample, double @Nullable [] next) {
    List<Parameter> parameters = new ArrayList<>();
    List<CrossTerm> crossTerms = new ArrayList<>();
    if (next != null) {
      List<double[]> way = Movement.difference(next, sample);
      parameters.add(new Parameter(new Label("between", 0), 0, 1, way));
      if (scale > 0) {
        crossTerms.add(new CrossTerm(0, 1, way));
      }
    }
    if (scale > 0) {
      parameters.add(new Parameter(new Label("scale", 1), -scale, scale, List.of(sample)));
    }
    if (shift > 0) {
      double[] ones = new double[sample.length];
      Arrays.fill(ones, 1);
      parameters.add(new Parameter(new Label("shift", 0), -shift, shift, List.of(ones)));
    }
    for (int k = 0; k < directions.size(); k++) {
      double[] direction = fitting("direction " + k, directions.get(k), sample);
      parameters.add(new Parameter(new Label("along_" + k, 0), -1, 1, List.of(direction)));
    }
    return Region.of(
        new Movement(sample, radiiFor(sample), parameters, crossTerms), lowest, highest);
  }

  private double[] radiiFor(double[] sample) {
    double[] sums =
        radii == null ? new double[sample.length] : fitting("the radii", radii, sample).clone();
    Arrays.setAll(sums, i -> Movement.sumUp(sums[i], radius));
    return sums;
  }

  private Neighbourhood changed(Consumer<Neighbourhood> change) {
    Neighbourhood copy = new Neighbourhood();
    copy.radius = radius;
    copy.radii = radii;
    copy.shift = shift;
    copy.scale = scale;
    copy.directions = directions;
    copy.lowest = lowest;
    copy.highest = highest;
    change.accept(copy);
    return copy;
  }

  private static double size(String what, double size) {
    if (!(size >= 0 && Double.isFinite(size))) {
      throw new InvalidInputException(what + " must be finite and not negative, not " + size);
    }
    return size;
  }

  private static double[] finite(String where, double[] values) {
    for (int i = 0; i < values.length; i++) {
      if (!Double.isFinite(values[i])) {
        throw new InvalidInputException(where + "input " + i + " is " + values[i]);
      }
    }
    return values.clone();
  }

  private static double[] fitting(String what, double[] values, double[] sample) {
    if (values.length != sample.length) {
      throw new InvalidInputException(
          "the sample has " + sample.length + " values, against " + values.length + " in " + what);
    }
    return values;
  }
}
