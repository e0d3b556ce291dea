package org.hexagondiff.onnx;

import static org.hexagondiff.onnx.NodeGraph.DEQUANTISE;
import static org.hexagondiff.onnx.NodeGraph.input;
import static org.hexagondiff.onnx.NodeGraph.integer;
import static org.hexagondiff.onnx.NodeGraph.is;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.hexagondiff.tensor.Constant;

/** Drops the Shape nodes that a default session does. A tensor's second reader stops a fusion. */
final class SessionShapes {
  /** From this opset on, it does not see that a size is the reshaped tensor's own. */
  private static final int BLIND_OPSET = 21;

  private final NodeGraph nodes;
  private final int opset;

  SessionShapes(NodeGraph nodes, int opset) {
    this.nodes = nodes;
    this.opset = opset;
  }

  void drop(List<Step> steps, Set<String> unsized) {
    Set<List<String>> unread = new HashSet<>();
    for (int k = steps.size() - 1; k >= 0; k--) {
      Step step = steps.get(k);
      if ((is(step, "Concat") && becomesConstant(step))
          || nodes.readers(step).stream().allMatch(reader -> unread.contains(reader.outputs()))) {
        unread.add(step.outputs());
      }
      if (is(step, "Shape")
          && (unread.contains(step.outputs()) || Collections.disjoint(unsized, step.inputs()))) {
        nodes.unlink(step);
      }
    }
  }

  /** Whether it is a Reshape's target that can be written with zeros and at most one -1. */
  private boolean becomesConstant(Step concat) {
    Step reshape = nodes.after(concat);
    if (!is(reshape, "Reshape")
        || nodes.before(reshape, 1, "Concat") == null
        || integer(reshape, "allowzero", 0) != 0) {
      return false;
    }
    int place = 0;
    int open = 0;
    for (int k = 0; k < concat.inputs().size(); k++) {
      Constant sizes = nodes.constant(input(concat, k));
      Step size = nodes.producer(input(concat, k));
      if (sizes != null) {
        for (int j = 0; j < sizes.size(); j++, place++) {
          open += sizes.at(j) == -1 ? 1 : 0;
        }
      } else if (size == null || !isOneNumber(size)) {
        return false;
      } else {
        open += keeps(reshape, size, place++) ? 0 : 1;
      }
    }
    return open <= 1;
  }

  /** Whether a part of a target is declared to hold a single size. */
  private boolean isOneNumber(Step size) {
    return switch (size.kind()) {
      case "Unsqueeze" -> true;
      case "Gather", "Reshape" -> !Double.isNaN(nodes.number(input(size, 1)));
      case "Shape" -> spansOne(integer(size, "start", 0), integer(size, "end", Long.MAX_VALUE));
      case "Slice" -> spansOne(nodes.number(input(size, 1)), nodes.number(input(size, 2)));
      case "Add", "Sub", "Mul", "Div", "Cast" -> {
        Step source = nodes.producer(input(size, nodes.constant(input(size, 0)) == null ? 0 : 1));
        yield source != null && isOneNumber(source);
      }
      default -> false;
    };
  }

  private static boolean spansOne(double start, double end) {
    return start == -1 ? end >= Integer.MAX_VALUE : end == start + 1;
  }

  /** Whether a size is the reshaped tensor's own. Each reader of a dequantiser has a copy of it. */
  private boolean keeps(Step reshape, Step size, int axis) {
    Step pick = nodes.before(size, 0, "Gather");
    Step shape = pick == null ? null : nodes.before(pick, 0, "Shape");
    return opset < BLIND_OPSET
        && is(size, "Unsqueeze")
        && pick != null
        && shape != null
        && nodes.number(input(pick, 1)) == axis
        && nodes.source(input(shape, 0)).equals(nodes.source(input(reshape, 0)))
        && nodes.before(reshape, 0, DEQUANTISE) == null;
  }
}
