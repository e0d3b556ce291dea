package org.hexagondiff.property;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.hexagondiff.eval.Enclosure;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.query.ScoreRows;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.attack.Runs;
import org.hexagondiff.search.property.RowsGoal;
import org.jspecify.annotations.Nullable;

/**
 * A property in the terms of two particular networks.
 *
 * @param first the first network's graph, ending in the tensors that the violation reads
 * @param classes null unless the property is top-1
 * @param remarks what any verdict on it must add
 */
public record ResolvedProperty(
    Graph first, Graph second, Violation violation, @Nullable Classes classes, Remarks remarks) {
  /**
   * The label of each class in each network, and the axis of the scores that they run along.
   *
   * @param firstScores has as its logits the scores as the first model computes them
   */
  public record Classes(
      List<String> first,
      List<String> second,
      List<Integer> shape,
      int axis,
      Graph firstScores,
      Graph secondScores) {}

  /**
   * What both networks pick in one row, each as a place among its classes.
   *
   * @param row its index along each axis but that of the classes; empty if it is the only one
   * @param scores where its scores lie among those of all rows
   */
  public record Picks(
      Classes classes, int first, int second, List<Integer> row, List<Integer> scores) {}

  /** The picks in the row that comes closest to a violation, if the property is top-1. */
  public Optional<Picks> picks(double[] input) {
    if (classes == null || !(violation instanceof Violation.TopOne top)) {
      return Optional.empty();
    }
    Enclosure x = Runs.shown(first, input, first.logits());
    Enclosure y = Runs.shown(second, input, second.logits());
    ScoreRows rows = top.rows();
    int row = rows.count() == 1 ? 0 : new RowsGoal(top, x.size()).worstRow(x, y);
    int count = classes.first().size();
    List<Integer> scores =
        IntStream.range(0, count).mapToObj(k -> rows.index(row, k, count)).toList();
    List<Integer> place = new ArrayList<>();
    for (int axis = classes.shape().size() - 1, rest = row; rows.count() > 1 && axis >= 0; axis--) {
      if (axis != classes.axis()) {
        place.add(0, rest % classes.shape().get(axis));
        rest /= classes.shape().get(axis);
      }
    }
    return Optional.of(
        new Picks(
            classes,
            argmax(x.values(), scores),
            argmax(y.values(), scores),
            List.copyOf(place),
            scores));
  }

  private static int argmax(double[] values, List<Integer> among) {
    int top = 0;
    for (int k = 1; k < among.size(); k++) {
      top = values[among.get(k)] > values[among.get(top)] ? k : top;
    }
    return top;
  }
}
