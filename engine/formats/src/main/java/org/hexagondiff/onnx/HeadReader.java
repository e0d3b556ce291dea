package org.hexagondiff.onnx;

import java.util.Arrays;
import java.util.List;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Head;
import org.hexagondiff.model.OutputBuilder;
import org.hexagondiff.onnx.call.NodeCall;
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
  private final OrderTrace order;
  private final ScaleTrace scales;
  private final OutputBuilder end;

  HeadReader(GraphBuilder builder, LastNodes nodes, OutputPorts outputs, int opset) {
    this.builder = builder;
    this.outputs = outputs;
    lowering = nodes.lowering;
    order = new OrderTrace(nodes, opset);
    scales = new ScaleTrace(nodes);
    end = outputs.joined(builder, lowering);
  }

  Graph graph() {
    String name = outputs.returned().get(0);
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
      return classes(name, outputs.keys(name), name, name);
    }
    try {
      String picked = label.scores();
      if (lowering.lowered(picked) == null) {
        throw new Refusal("its scores " + Names.quoted(picked) + " need an unsupported operator");
      }
      List<String> table = label.labels(OutputPorts.value(lowering, picked).shape());
      return classes(name, table, picked, scoresBeside(picked));
    } catch (Refusal refusal) {
      return new Head.Unreadable(
          ("the label " + Names.quoted(name) + " is not understood: " + refusal.getMessage())
              + "; to ask about the scores instead, choose them");
    }
  }

  /** Of the outputs that rank the classes as the label does, the one most like probabilities. */
  private String scoresBeside(String picked) {
    String best = picked;
    for (String name : outputs.compared()) {
      if (order.underMonotonic(name).equals(order.underMonotonic(picked))
          && rank(name) >= rank(best)) {
        best = name;
      }
    }
    return best;
  }

  private int rank(String name) {
    return switch (scale(name)) {
      case UNKNOWN -> 0;
      case LOGITS -> 1;
      case PROBABILITIES, SOFTMAX -> 2;
    };
  }

  private Head classes(String name, List<String> labels, String picked, String scores) {
    Value value = OutputPorts.value(lowering, picked);
    if (!labels.isEmpty() && labels.size() != value.size()) {
      return new Head.Unreadable(
          Names.quoted(name)
              + " has "
              + labels.size()
              + " classes for "
              + value.size()
              + " scores");
    }
    boolean rows = Arrays.stream(value.shape()).filter(size -> size > 1).count() > 1;
    if (!isOrdered(value)) {
      Graph codes = end.withLogits(NodeCall.exit(builder, Names.clean(picked), value));
      return new Head.Classes(name, labels, rows, codes, codes, Head.Scale.UNKNOWN, codes, codes);
    }
    Graph odds = end.withLogits(tensor(order.underSoftmax(scores)), tensor(scores));
    Head.Scale scale = scale(scores);
    boolean masked = scale == Head.Scale.SOFTMAX && odds.equals(end.withLogits(tensor(scores)));
    return new Head.Classes(
        name,
        labels,
        rows,
        end.withLogits(tensor(order.underSoftmax(picked)), tensor(picked)),
        end.withLogits(tensor(order.underIncreasing(picked)), tensor(picked)),
        masked ? Head.Scale.PROBABILITIES : scale,
        end.withLogits(tensor(scores)),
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

  private Head.Scale scale(String name) {
    return order.underSoftmax(name).equals(name) ? scales.scale(name) : Head.Scale.SOFTMAX;
  }

  private int tensor(String name) {
    return ((Computed) OutputPorts.value(lowering, name)).tensor();
  }
}
