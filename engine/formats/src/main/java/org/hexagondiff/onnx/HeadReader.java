package org.hexagondiff.onnx;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Head;
import org.hexagondiff.model.OutputBuilder;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.query.ScoreRows;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Grid;
import org.hexagondiff.tensor.Names;
import org.hexagondiff.tensor.Value;

/** Ends a lowered model: builds its graph, and finds how it picks a class. */
final class HeadReader {
  private static final int SHOWN = 8;

  private final GraphBuilder builder;
  private final Lowering lowering;
  private final OutputPorts outputs;
  private final LastNodes nodes;
  private final int opset;
  private final ScaleTrace scales;
  private final OutputBuilder end;

  HeadReader(GraphBuilder builder, LastNodes nodes, OutputPorts outputs, int opset) {
    this.builder = builder;
    this.outputs = outputs;
    lowering = nodes.lowering;
    this.nodes = nodes;
    this.opset = opset;
    scales = new ScaleTrace(nodes);
    end = outputs.joined(builder, lowering);
  }

  Graph graph() {
    String name = outputs.returned().get(0);
    OrderTrace order = new OrderTrace(nodes, opset, ScoreRows.ONE);
    String under = outputs.returned().size() == 1 ? order.underSoftmax(name) : name;
    return under.equals(name) ? end.graph() : end.withLogits(tensor(under), tensor(name));
  }

  Head head() {
    List<String> labels = List.copyOf(outputs.labels().keySet());
    List<String> candidates = labels.isEmpty() ? outputs.compared() : labels;
    if (candidates.size() > 1) {
      return new Head.Unreadable(
          ("any of the outputs " + Names.list(candidates, SHOWN) + " could give the class;")
              + " choose one");
    }
    String name = candidates.get(0);
    LabelTrace label = outputs.labels().get(name);
    if (label == null) {
      List<String> keys = outputs.keys(name);
      int last = OutputPorts.value(lowering, name).rank() - 1;
      return classes(name, keys, name, keys.isEmpty() ? OptionalInt.empty() : OptionalInt.of(last));
    }
    try {
      String picked = label.scores();
      if (lowering.lowered(picked) == null) {
        throw new Refusal("its scores " + Names.quoted(picked) + " need an unsupported operator");
      }
      int[] shape = OutputPorts.value(lowering, picked).shape();
      return classes(name, label.labels(shape), picked, OptionalInt.of(label.axis(shape.length)));
    } catch (Refusal refusal) {
      return new Head.Unreadable(
          ("the label " + Names.quoted(name) + " is not understood: " + refusal.getMessage())
              + "; to ask about the scores instead, choose them");
    }
  }

  /** Of the outputs that rank the classes as the label does, the one most like probabilities. */
  private String scoresBeside(OrderTrace order, String picked) {
    String best = picked;
    for (String name : outputs.compared()) {
      if (!outputs.labels().isEmpty()
          && order.underMonotonic(name).equals(order.underMonotonic(picked))
          && rank(scale(order, name)) >= rank(scale(order, best))) {
        best = name;
      }
    }
    return best;
  }

  private static int rank(Head.Scale scale) {
    return switch (scale) {
      case UNKNOWN -> 0;
      case LOGITS -> 1;
      case PROBABILITIES, SOFTMAX -> 2;
    };
  }

  /** Without a {@code fixed} axis the classes may run along any, and a last softmax tells which. */
  private Head classes(String name, List<String> labels, String picked, OptionalInt fixed) {
    List<Integer> shape =
        Arrays.stream(OutputPorts.value(lowering, picked).shape()).boxed().toList();
    OptionalInt told = fixed;
    Map<Integer, Head.Ranking> rankings = new HashMap<>();
    for (int axis = 0; axis < shape.size(); axis++) {
      if (shape.get(axis) == 1 || fixed.orElse(axis) != axis) {
        continue;
      }
      if (!labels.isEmpty() && labels.size() != shape.get(axis)) {
        return new Head.Unreadable(
            (Names.quoted(name) + " has " + labels.size() + " classes for ")
                + (shape.get(axis) + " scores"));
      }
      OrderTrace order = new OrderTrace(nodes, opset, ScoreRows.along(shape, axis));
      rankings.put(axis, ranking(order, picked));
      told = order.endsInSoftmax(picked) ? OptionalInt.of(axis) : told;
    }
    return new Head.Classes(name, labels, shape, told, rankings);
  }

  private Head.Ranking ranking(OrderTrace order, String picked) {
    Value value = OutputPorts.value(lowering, picked);
    if (!isOrdered(value)) {
      Graph codes = end.withLogits(NodeCall.exit(builder, Names.clean(picked), value));
      return new Head.Ranking(codes, codes, Head.Scale.UNKNOWN, codes, codes);
    }
    String scores = scoresBeside(order, picked);
    Graph odds = end.withLogits(tensor(order.underSoftmax(scores)), tensor(scores));
    Graph shown = end.withLogits(tensor(scores));
    Head.Scale scale = scale(order, scores);
    boolean masked = scale == Head.Scale.SOFTMAX && odds.equals(shown);
    return new Head.Ranking(
        end.withLogits(tensor(order.underSoftmax(picked)), tensor(picked)),
        end.withLogits(tensor(order.underIncreasing(picked)), tensor(picked)),
        masked ? Head.Scale.PROBABILITIES : scale,
        shown,
        odds);
  }

  /** The graph holds what codes stand for, which has their order only if they share one scale. */
  private static boolean isOrdered(Value value) {
    if (!(value instanceof Computed x)) {
      return false;
    }
    Grid grid = x.grid();
    return x.type().isFloating() || grid == null || grid.isUniform();
  }

  private Head.Scale scale(OrderTrace order, String name) {
    return order.underSoftmax(name).equals(name) ? scales.scale(name) : Head.Scale.SOFTMAX;
  }

  private int tensor(String name) {
    return ((Computed) OutputPorts.value(lowering, name)).tensor();
  }
}
