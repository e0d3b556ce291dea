package org.hexagondiff.lowering;

import org.hexagondiff.tensor.Value;

/** How a scatter combines an element with its update. */
public enum Update {
  NONE,
  ADD,
  MUL,
  MAX,
  MIN;

  public Value of(NodeBuilder node, Value old, Value update) {
    return switch (this) {
      case NONE -> update;
      case ADD -> node.plus(old, update);
      case MUL -> node.times(old, update);
      case MAX -> Extremum.MAX.of(node, old, update);
      case MIN -> Extremum.MIN.of(node, old, update);
    };
  }
}
