package org.hexagondiff.onnx;

import static org.hexagondiff.onnx.NodeGraph.DEQUANTISE;
import static org.hexagondiff.onnx.NodeGraph.input;
import static org.hexagondiff.onnx.NodeGraph.integer;
import static org.hexagondiff.onnx.NodeGraph.is;
import static org.hexagondiff.onnx.NodeGraph.text;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;

/** The fusions by which a default session changes what a model computes even in real numbers. */
final class SessionSlips {
  private static final String CURE = "set the session's graph_optimization_level to disable all";

  /** What may stand between a Pad and its pool without keeping them apart. */
  private static final Set<String> BETWEEN = Set.of("Pad", "Transpose", "Cast");

  private final SessionRewrites session;
  private final NodeGraph nodes;

  SessionSlips(SessionRewrites session) {
    this.session = session;
    nodes = session.nodes;
  }

  static boolean mayConcern(Step step) {
    return is(step, "Pad") || is(step, "Pow") || NodeGraph.movesNothing(step);
  }

  void check(Step step) {
    if (is(step, "Pad") && padsZeros(step) && !addsNothing(step)) {
      mergeIntoPool(step);
    } else if (is(step, "Pow")
        && Math.abs(nodes.number(input(step, 1)) - 2) > 0
        && leadsThrough(step, List.of("ReduceMean", "Add", "Sqrt", "Div"))) {
      session.refuse(step, "may fuse it into a normalisation, which squares whatever the exponent");
    } else if (NodeGraph.movesNothing(step)
        && (nodes.readers(step).stream().anyMatch(reader -> is(reader, "Gemm"))
            || nodes.before(step, 0, "Gemm") != null)) {
      session.refuse(step, "may merge it into a Gemm as if it exchanged the axes; leave it out");
    }
  }

  private boolean leadsThrough(Step step, List<String> kinds) {
    return kinds.isEmpty()
        || nodes.readers(step).stream()
            .anyMatch(
                next ->
                    is(next, kinds.get(0)) && leadsThrough(next, kinds.subList(1, kinds.size())));
  }

  /** A value that is not known yet counts too. */
  private boolean padsZeros(Step pad) {
    double value =
        input(pad, 2).isEmpty() ? NodeGraph.real(pad, "value", 0) : nodes.number(input(pad, 2));
    return text(pad, "mode", "constant").equals("constant")
        && pad.inputs().size() <= 3
        && !(Math.abs(value) > 0);
  }

  private boolean addsNothing(Step pad) {
    double[] pads = pads(pad);
    return pads.length > 0 && Arrays.stream(pads).allMatch(size -> size == 0);
  }

  /** The zeros become the pool's own padding, which no maximum sees. */
  private void mergeIntoPool(Step pad) {
    Step pool = nodes.after(pad);
    boolean direct = !BETWEEN.contains(pool.kind());
    while (BETWEEN.contains(pool.kind())) {
      pool = nodes.after(pool);
    }
    boolean maximum = is(pool, "MaxPool");
    if (!(maximum || is(pool, "AveragePool"))
        || !text(pool, "auto_pad", "NOTSET").equals("NOTSET")) {
      return;
    }
    boolean ceils = integer(pool, "ceil_mode", 0) != 0;
    if (!ceils && (!maximum || isRectified(pad))) {
      return;
    }
    boolean onCodes = nodes.before(pad, 0, DEQUANTISE) != null || session.endsInQuantiser(pool);
    if (ceils || onCodes || !direct || !isPlain(pad) || pool.outputs().size() > 1) {
      session.refuse(pad, "may merge it into " + pool.kind() + ", with other results; " + CURE);
      return;
    }
    session.note(pad, "merges it into MaxPool, which then ignores the zeros", CURE);
    float lowest = Float.NEGATIVE_INFINITY;
    Wire.Attribute pads = NodeGraph.attribute(pad, "pads");
    if (pads == null) {
      nodes.put(
          NodeGraph.withInput(pad, 2, nodes.define(Constant.scalar(ElementType.FLOAT32, lowest))));
    } else {
      Wire.Attribute value =
          Wire.Attribute.newBuilder()
              .setName("value")
              .setType(TensorReader.FLOAT)
              .setNumber(lowest)
              .build();
      List<Wire.Attribute> both = List.of(pads, value);
      nodes.put(new Step(pad.name(), "Pad", pad.operator(), pad.inputs(), pad.outputs(), both));
    }
  }

  /** Whether it is known to add only positive zeros to float32, and only around the image. */
  private boolean isPlain(Step pad) {
    double[] pads = pads(pad);
    int rank = pads.length / 2;
    return rank > 2
        && nodes.type(input(pad, 0)) == ElementType.FLOAT32
        && (input(pad, 2).isEmpty() || Double.compare(nodes.number(input(pad, 2)), 0) == 0)
        && Arrays.stream(pads).allMatch(size -> size >= 0)
        && pads[0] + pads[1] + pads[rank] + pads[rank + 1] == 0;
  }

  /** Empty if they are computed. */
  private double[] pads(Step pad) {
    Constant stored = nodes.constant(input(pad, 1));
    Wire.Attribute listed = NodeGraph.attribute(pad, "pads");
    return listed != null
        ? listed.getIntegersList().stream().mapToDouble(size -> size).toArray()
        : stored != null ? stored.values() : new double[0];
  }

  /** Zeros beside values that are never negative change no maximum. */
  private boolean isRectified(Step pad) {
    Step source = nodes.producer(input(pad, 0));
    while (source != null
        && (is(source, "Transpose")
            || is(source, "MaxPool")
            || (is(source, "Pad") && padsZeros(source)))) {
      source = nodes.producer(input(source, 0));
    }
    return source != null
        && (is(source, "Relu")
            || (is(source, "Clip")
                && session.limit(source, "min", 1, -1) >= 0
                && session.limit(source, "max", 2, 1) >= 0));
  }
}
