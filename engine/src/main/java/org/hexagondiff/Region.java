package org.hexagondiff;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.hexagondiff.graph.Prefix;
import org.hexagondiff.query.Box;
import org.hexagondiff.query.Movement;
import org.jspecify.annotations.Nullable;

/** A box of inputs, a union of boxes, or a sample's {@link Neighbourhood}. Immutable. */
public final class Region {
  /** What is searched: boxes of inputs, or with a prefix the box of its parameters. */
  final List<Box> boxes;

  final @Nullable Prefix prefix;

  /** Boxes of inputs that hold the region. */
  private final List<Box> hulls;

  /** The file whose declared shapes give the inputs their order, if any. */
  final @Nullable Specification source;

  /** How many samples the data held of which this is around one. */
  final int samples;

  /** Which of them it is around. */
  final int sample;

  /** That sample's values, if it is around one. */
  final double @Nullable [] origin;

  Region(List<Box> boxes) {
    this(boxes, null);
  }

  Region(List<Box> boxes, @Nullable Specification source) {
    this(boxes, null, boxes, source, null, 0, 1);
  }

  private Region(
      List<Box> boxes,
      @Nullable Prefix prefix,
      List<Box> hulls,
      @Nullable Specification source,
      double @Nullable [] origin,
      int sample,
      int samples) {
    this.origin = origin;
    this.sample = sample;
    this.samples = samples;
    this.source = source;
    this.boxes = List.copyOf(boxes);
    this.prefix = prefix;
    this.hulls = List.copyOf(hulls);
  }

  /** The same region, as that of one of several samples. */
  Region among(int index, int count) {
    return new Region(boxes, prefix, hulls, source, origin, index, count);
  }

  /** The inputs that a movement reaches, clamped to the limits unless they stay still. */
  static Region of(Movement movement, double lowest, double highest, BitSet still) {
    Box reach = movement.hull();
    double[] lower = new double[reach.size()];
    double[] upper = new double[reach.size()];
    double[] origin = new double[reach.size()];
    for (int i = 0; i < lower.length; i++) {
      origin[i] = movement.sample(i);
      lower[i] = still.get(i) ? movement.sample(i) : Math.max(lowest, reach.lower()[i]);
      upper[i] = still.get(i) ? movement.sample(i) : Math.min(highest, reach.upper()[i]);
      if (lower[i] > upper[i]) {
        throw new InvalidInputException(
            ("input "
                    + i
                    + " is "
                    + movement.sample(i)
                    + ", outside the limits, so the box is empty")
                + "; scale the samples as the model expects, or widen the limits",
            Setting.CLIP);
      }
    }
    Region hull = box(lower, upper);
    return movement.hasParameters()
        ? new Region(
            List.of(movement.box()),
            movement.prefix(lowest, highest),
            hull.boxes,
            null,
            origin,
            0,
            1)
        : new Region(hull.boxes, null, hull.boxes, null, origin, 0, 1);
  }

  /** Returns the inputs between two flattened corners, which are copied. */
  public static Region box(double[] lower, double[] upper) {
    if (lower.length != upper.length) {
      throw new InvalidInputException(
          "the box has " + lower.length + " lower limits but " + upper.length + " upper ones");
    }
    Box box = new Box(lower.clone(), upper.clone());
    for (int i = 0; i < box.size(); i++) {
      if (!Double.isFinite(box.lower()[i]) || !Double.isFinite(box.upper()[i])) {
        throw new InvalidInputException("input " + i + " is unbounded");
      }
      if (box.lower()[i] > box.upper()[i]) {
        throw new InvalidInputException("the box is empty at input " + i);
      }
    }
    return new Region(List.of(box));
  }

  /** Returns the inputs that lie in any of the regions, whose boxes keep their order. */
  public static Region union(List<Region> regions) {
    if (regions.isEmpty()) {
      throw new InvalidInputException("a union needs at least one region");
    }
    int size = regions.get(0).inputSize();
    List<Box> boxes = new ArrayList<>();
    for (Region region : regions) {
      if (region.inputSize() != size) {
        throw new InvalidInputException(
            "one region has " + size + " inputs but another has " + region.inputSize());
      }
      if (region.prefix != null) {
        throw new InvalidInputException("only boxes form a union; survey other regions instead");
      }
      boxes.addAll(region.boxes);
    }
    return new Region(boxes);
  }

  /** Returns the number of inputs. */
  public int inputSize() {
    return hulls.get(0).size();
  }

  /** Returns the names of the parameters that move many inputs at once. A box has none. */
  public List<String> parameters() {
    return prefix == null ? List.of() : prefix.labels().stream().map(Prefix.Label::name).toList();
  }

  /** Returns the sample that it is a {@link Neighbourhood} of, which a clip may put off centre. */
  public Optional<double[]> sample() {
    return Optional.ofNullable(origin).map(double[]::clone);
  }

  /** Returns the number of boxes. A region with parameters has one, which encloses it. */
  public int boxCount() {
    return boxes.size();
  }

  /** Returns the lower corner of a box. */
  public double[] lower(int box) {
    return hulls.get(box).lower().clone();
  }

  /** Returns the upper corner of a box. */
  public double[] upper(int box) {
    return hulls.get(box).upper().clone();
  }
}
