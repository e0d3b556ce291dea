package org.hexagondiff;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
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
    return region(finite("", sample), null, new BitSet());
  }

  /**
   * Returns the region around each sample, made when it is asked for. Only the inputs of {@link
   * Network#moving} move, and radii and directions are for those.
   */
  public List<Region> around(Samples samples) {
    return regions(samples, false);
  }

  /**
   * Returns the region around the segment between two samples. The parameter {@code between} runs
   * from 0 at the first to 1 at the next.
   */
  public Region between(double[] sample, double[] next) {
    return region(
        finite("", sample), fitting("the next sample", finite("", next), sample), new BitSet());
  }

  /** Returns the region around the segment from each sample to the next: one fewer than they. */
  public List<Region> between(Samples samples) {
    if (samples.count() < 2) {
      throw new InvalidInputException("a segment needs two samples, but there is only one");
    }
    return regions(samples, true);
  }

  private List<Region> regions(Samples samples, boolean segments) {
    if (samples.inner
        && (segments
            || scale > 0
            || lowest > Double.NEGATIVE_INFINITY
            || highest < Double.POSITIVE_INFINITY)) {
      throw new InvalidInputException(
          "an inner tensor has each model's own values, so a move can only be added to it: it cannot be scaled, clipped or led to the next sample's");
    }
    return new AbstractList<>() {
      @Override
      public Region get(int k) {
        try {
          double[] next = segments ? finite("", samples.checked(k + 1)) : null;
          return region(finite("", samples.checked(k)), next, samples.still)
              .among(k, samples.count());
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

  private Region region(double[] sample, double @Nullable [] next, BitSet still) {
    boolean moves = radius > 0 || shift > 0 || scale > 0 || radii != null || !directions.isEmpty();
    if (moves && still.cardinality() == sample.length) {
      throw new InvalidInputException(
          "every input holds integers, such as token ids, which cannot move; ask about the sample alone, or move an inner tensor such as the embeddings",
          Setting.VARY);
    }
    for (int i = still.nextSetBit(0); next != null && i >= 0; i = still.nextSetBit(i + 1)) {
      if (sample[i] != next[i]) {
        throw new InvalidInputException(
            "the next sample has other integers, and no input lies between two token ids");
      }
    }
    double[] moving = new double[sample.length - still.cardinality()];
    for (int i = 0, k = 0; k < moving.length; i++) {
      if (!still.get(i)) {
        moving[k++] = sample[i];
      }
    }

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
      parameters.add(
          new Parameter(
              new Label("scale", 1),
              -scale,
              scale,
              List.of(still.isEmpty() ? sample : spread(moving, still))));
    }
    if (shift > 0) {
      double[] ones = new double[moving.length];
      Arrays.fill(ones, 1);
      parameters.add(
          new Parameter(new Label("shift", 0), -shift, shift, List.of(spread(ones, still))));
    }
    for (int k = 0; k < directions.size(); k++) {
      double[] direction = fitting("direction " + k, directions.get(k), moving);
      parameters.add(
          new Parameter(new Label("along_" + k, 0), -1, 1, List.of(spread(direction, still))));
    }
    return Region.of(
        new Movement(sample, spread(radiiFor(moving), still), parameters, crossTerms),
        lowest,
        highest,
        still);
  }

  /** Puts zeros for the columns that stay among the values of those that move. */
  private static double[] spread(double[] moving, BitSet still) {
    double[] all = new double[moving.length + still.cardinality()];
    for (int i = 0, k = 0; k < moving.length; i++) {
      all[i] = still.get(i) ? 0 : moving[k++];
    }
    return all;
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
