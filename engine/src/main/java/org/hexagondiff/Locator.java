package org.hexagondiff;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.hexagondiff.diff.FirstChange;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Prefix;
import org.hexagondiff.model.Model;
import org.hexagondiff.query.Box;
import org.hexagondiff.search.Request;
import org.hexagondiff.search.attack.EvaluationCost;
import org.hexagondiff.search.schedule.Quota;
import org.jspecify.annotations.Nullable;

/** Says where in two aligned models something went wrong. No verdict depends on it. */
final class Locator {
  private final Model first;
  private final Model second;

  /** That of the tensors which were last asked about. */
  private volatile @Nullable FirstChange changes;

  Locator(Model first, Model second) {
    this.first = first;
    this.second = second;
  }

  Element output(int flat) {
    return Element.of(first.compared(), flat);
  }

  /** Where the models part on the way to one of their outputs, or to all if that is negative. */
  Optional<Parting> toOutput(int flat, double[] input, Quota quota) {
    Graph x = first.graph();
    Graph y = second.graph();
    return parting(x, x.output(), y, y.output(), flat, input, quota);
  }

  /** The same on the way to these graphs' logits. */
  Optional<Parting> toScores(Graph x, Graph y, double[] input, Quota quota) {
    return parting(x, x.logits(), y, y.logits(), -1, input, quota);
  }

  private Optional<Parting> parting(
      Graph x, int xEnd, Graph y, int yEnd, int neuron, double[] input, Quota quota) {
    FirstChange known = changes;
    try {
      if (known == null || !known.isFor(x, xEnd, y, yEnd)) {
        known = new FirstChange(x, xEnd, y, yEnd, quota);
        changes = known;
      }
      return known
          .at(input, neuron, quota)
          .map(at -> new Parting(at.firstNodes(), at.secondNodes(), at.description(), at.more()));
    } catch (CancellationException | OutOfMemoryError lacking) {
      return Optional.empty();
    }
  }

  /** Runs both graphs at the sample or the first box's centre, and if that is quick its corners. */
  static List<Undefined> undefined(Graph x, Graph y, Request request, double @Nullable [] sample) {
    Box box = request.cases().get(0).box();
    double[] centre = new double[box.size()];
    for (int i = 0; i < centre.length; i++) {
      centre[i] = box.lower()[i] / 2 + box.upper()[i] / 2;
    }
    boolean corners = !box.isPoint() && !EvaluationCost.of(x, y).isLarge();
    Prefix prefix = request.prefix();
    List<Undefined> found = new ArrayList<>();
    for (double[] point : corners ? List.of(centre, box.lower(), box.upper()) : List.of(centre)) {
      double[] input = prefix == null ? point : new Evaluator(prefix.graph()).evaluate(point);
      String where = isNear(input, sample) ? "the sample" : "an input of the region";
      for (int side = 0; side < 2; side++) {
        Graph graph = side == 0 ? x : y;
        Evaluator network = new Evaluator(graph);
        network.stopWhen(request.quota());
        try {
          Evaluator.NotFinite at = network.firstNotFinite(input);
          if (at != null) {
            found.add(new Undefined(side == 0, at.node(), at.nan(), where));
          }
        } catch (CancellationException | OutOfMemoryError lacking) {
          return found;
        }
      }
      if (!found.isEmpty()) {
        break;
      }
    }
    return found;
  }

  /** A box's limits round outward, so its centre may miss the sample by a last digit. */
  private static boolean isNear(double[] input, double @Nullable [] sample) {
    for (int i = 0; sample != null && i < input.length; i++) {
      if ((float) input[i] != (float) sample[i]) {
        return false;
      }
    }
    return sample != null;
  }
}
