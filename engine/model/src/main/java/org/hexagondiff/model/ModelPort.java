package org.hexagondiff.model;

import java.util.List;

/**
 * An input or output of a model.
 *
 * @param keys the classes under which a ZipMap files the values, or none
 */
public record ModelPort(String name, String type, List<Integer> shape, Use use, List<String> keys) {
  /** What becomes of a port. The graph's two ends are the free and the compared ones, joined. */
  public enum Use {
    FREE,
    FIXED,
    UNUSED,
    COMPARED,
    LABEL,
    LEFT_OUT
  }

  public int size() {
    return shape.stream().reduce(1, Math::multiplyExact);
  }
}
