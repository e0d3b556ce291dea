package org.hexagondiff.model;

import java.util.List;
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
   * The class is a label of the largest score. The graphs differ only in their {@link
   * Graph#logits}, and are one object where those are the same.
   *
   * @param output the output that names the class, or else holds the scores
   * @param labels a label for each score, or none if the class is the index
   * @param rows whether the scores have several axes, over all of which the largest is taken
   * @param picked has the tensor whose largest value is picked, or that under its softmax
   * @param ranked has that tensor without any of the increasing maps that end it
   * @param scores has the scores that say how confident the model is
   * @param odds has the tensor under those if they are a {@link Scale#SOFTMAX}
   */
  record Classes(
      String output,
      List<String> labels,
      boolean rows,
      Graph picked,
      Graph ranked,
      Scale scale,
      Graph scores,
      Graph odds)
      implements Head {
    /** The same head with each graph changed. */
    public Classes map(UnaryOperator<Graph> change) {
      return new Classes(
          output,
          labels,
          rows,
          change.apply(picked),
          change.apply(ranked),
          scale,
          change.apply(scores),
          change.apply(odds));
    }

    /** For a graph whose logits are under its softmax, or else are its output. */
    public static Classes of(Graph graph, Graph ranked, Scale scale) {
      Graph scores = new Graph(graph.nodes(), graph.output(), graph.output());
      return new Classes(
          "output",
          List.of(),
          false,
          graph,
          ranked,
          scale,
          graph.endsInSoftmax() ? scores : graph,
          graph);
    }
  }
}
