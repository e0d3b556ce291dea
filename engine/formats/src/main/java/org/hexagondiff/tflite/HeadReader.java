package org.hexagondiff.tflite;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.lowering.NodeBuilder;
import org.hexagondiff.model.Head;
import org.hexagondiff.model.OutputBuilder;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tflite.TfliteFile.Operator;

/** Finds how a model with one output picks a class, from the last node that computes anything. */
final class HeadReader {
  private static final Set<String> VIEWS =
      Set.of("RESHAPE", "SQUEEZE", "EXPAND_DIMS", "DEQUANTIZE");

  /** These leave logits logits. */
  private static final Set<String> PLAIN =
      Set.of(
          "QUANTIZE",
          "MEAN",
          "AVERAGE_POOL_2D",
          "MAX_POOL_2D",
          "REDUCE_MAX",
          "STRIDED_SLICE",
          "ADD");

  private static final Set<String> WEIGHTED =
      Set.of("FULLY_CONNECTED", "CONV_2D", "TRANSPOSE_CONV", "LOG_SOFTMAX");

  private final SubgraphLowering lowering;
  private final OutputBuilder end;
  private final String name;
  private final int[] shape;
  private final Operator last;
  private final Head.Scale scale;

  /** The graph whose logits are what that node reads, if it is a softmax or logistic of floats. */
  private final Graph under;

  /** The length of a last softmax's rows, or 0. */
  private final int row;

  HeadReader(SubgraphLowering lowering, OutputBuilder end, String name, int output) {
    this.lowering = lowering;
    this.end = end;
    this.name = name;
    shape = lowering.held(output).shape();
    last = behind(output, Set.of());
    Operator rounded = behind(output, Set.of("QUANTIZE"));
    int[] read =
        is(rounded, "SOFTMAX") ? lowering.held(rounded.inputs()[0]).shape() : new int[] {0};
    row = read[read.length - 1];
    Operator weighted = behind(output, PLAIN);
    scale =
        is(rounded, "SOFTMAX") || is(rounded, "LOGISTIC")
            ? Head.Scale.PROBABILITIES
            : WEIGHTED.contains(weighted.kind()) ? Head.Scale.LOGITS : Head.Scale.UNKNOWN;
    boolean plainSoftmax = is(last, "SOFTMAX") && last.fields().table(4).number(0) == 1;
    if ((plainSoftmax || is(last, "LOGISTIC"))
        && lowering.tensor(last.inputs()[0]).type() == ElementType.FLOAT32) {
      NodeBuilder node = new NodeBuilder(lowering.graph, name, false);
      int logits = node.computed(lowering.held(last.inputs()[0]).plain(node)).tensor();
      under = end.withLogits(logits, node.computed(lowering.held(output).plain(node)).tensor());
    } else {
      under = end.graph();
    }
  }

  private static boolean is(Operator operator, String kind) {
    return operator.kind().equals(kind);
  }

  /**
   * The node that computes a tensor, past views and these kinds where they read one tensor. It is
   * of no kind for an input or a stored tensor.
   */
  private Operator behind(int output, Set<String> passed) {
    List<Operator> operators = lowering.subgraph().operators();
    int tensor = output;
    for (int k = operators.size() - 1; k >= 0; k--) {
      Operator operator = operators.get(k);
      if (operator.outputs().length == 1 && operator.outputs()[0] == tensor) {
        boolean passes = VIEWS.contains(operator.kind()) || passed.contains(operator.kind());
        if (!passes
            || (is(operator, "ADD") && !lowering.tensor(operator.inputs()[1]).isConstant())) {
          return operator;
        }
        tensor = operator.inputs()[0];
      }
    }
    return new Operator("", new int[0], new int[0], new int[0], lowering.tensor(tensor).fields());
  }

  Graph graph() {
    return is(last, "SOFTMAX") && row == Shapes.size(shape) ? under : end.graph();
  }

  Head head() {
    Graph shown = end.graph();
    OptionalInt told = OptionalInt.empty();
    Map<Integer, Head.Ranking> rankings = new HashMap<>();
    for (int axis = 0; axis < shape.length; axis++) {
      if (shape[axis] == 1) {
        continue;
      }
      boolean isRow = shape[axis] == row && Shapes.size(shape, axis, shape.length) == row;
      told = isRow ? OptionalInt.of(axis) : told;
      rankings.put(
          axis,
          isRow && under.logits() != under.output()
              ? new Head.Ranking(under, under, Head.Scale.SOFTMAX, shown, under)
              : new Head.Ranking(shown, is(last, "LOGISTIC") ? under : shown, scale, shown, shown));
    }
    return new Head.Classes(name, List.of(), Arrays.stream(shape).boxed().toList(), told, rankings);
  }
}
