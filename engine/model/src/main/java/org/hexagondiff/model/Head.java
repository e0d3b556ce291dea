package org.hexagondiff.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import org.hexagondiff.graph.Graph;

/** How a model picks a class. */
public sealed interface Head {
  /** What a model's scores are. */
  enum Scale {
    UNKNOWN,
    LOGITS,
    /** Probabilities that are rounded, or that are not a softmax. */
    PROBABILITIES,
    /** The exact softmax of another tensor. */
    SOFTMAX
  }

  /** It picks none, or in a way that is not understood. */
  record Unreadable(String why) implements Head {}

  /**
   * The class of each row is a label of its largest score.
   *
   * @param output the output that names the class, or else holds the scores
   * @param labels a label for each class, or none if the class is the index
   * @param shape that of the scores
   * @param axis that of the classes, if the model's last nodes tell it
   * @param rankings one for each axis that the classes can run along
   */
  record Classes(
      String output,
      List<String> labels,
      List<Integer> shape,
      OptionalInt axis,
      Map<Integer, Ranking> rankings)
      implements Head {
    /** For one row of scores, in a graph whose logits are under its softmax or are its output. */
    public static Classes of(Graph graph, Graph ranked, Scale scale) {
      Graph scores =
          graph.endsInSoftmax() ? new Graph(graph.nodes(), graph.output(), graph.output()) : graph;
      Ranking ranking = new Ranking(graph, ranked, scale, scores, graph);
      List<Integer> shape = List.of(graph.outputSize());
      return new Classes("output", List.of(), shape, OptionalInt.of(0), Map.of(0, ranking));
    }

    /** The same head with each graph changed. */
    public Classes map(UnaryOperator<Graph> change) {
      Map<Integer, Ranking> changed = new HashMap<>();
      rankings.forEach((along, ranking) -> changed.put(along, ranking.map(change)));
      return new Classes(output, labels, shape, axis, changed);
    }
  }

  /**
   * The tensors that rank the classes. The graphs differ only in their {@link Graph#logits}, and
   * are one object where those are the same.
   *
   * @param picked has the tensor whose largest value is picked, or that under its softmax
   * @param ranked has that tensor without any of the increasing maps that end it
   * @param scores has the scores that say how confident the model is
   * @param odds has the tensor under those if they are a {@link Scale#SOFTMAX}
   */
  record Ranking(Graph picked, Graph ranked, Scale scale, Graph scores, Graph odds) {
    Ranking map(UnaryOperator<Graph> change) {
      return new Ranking(
          change.apply(picked),
          change.apply(ranked),
          scale,
          change.apply(scores),
          change.apply(odds));
    }
  }
}
