package org.hexagondiff;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.query.Box;

/** A box of inputs, or a union of boxes. Immutable. */
public final class Region {
  final List<Box> boxes;

  Region(List<Box> boxes) {
    this.boxes = List.copyOf(boxes);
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
      boxes.addAll(region.boxes);
    }
    return new Region(boxes);
  }

  /** Returns the number of inputs. */
  public int inputSize() {
    return boxes.get(0).size();
  }

  /** Returns the number of boxes. */
  public int boxCount() {
    return boxes.size();
  }

  /** Returns the lower corner of a box. */
  public double[] lower(int box) {
    return boxes.get(box).lower().clone();
  }

  /** Returns the upper corner of a box. */
  public double[] upper(int box) {
    return boxes.get(box).upper().clone();
  }
}
