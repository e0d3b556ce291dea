package org.hexagondiff.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hexagondiff.bound.Workspace;
import org.hexagondiff.bound.op.Pass;
import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.rows.Objective;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.LayerParts;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.pair.Twin;
import org.hexagondiff.query.Box;
import org.hexagondiff.search.property.Goal;

/** Shows where two networks part: the largest difference between partners, layer by layer. */
public final class LayerDifferences {
  /**
   * One layer's largest difference at an input, and its limit over the region, which may be
   * infinite.
   */
  public record Entry(String name, double found, double bound) {}

  private LayerDifferences() {}

  static List<Entry> of(Target target, List<Box> boxes, double[] input) {
    Pair pair = target.pair;
    List<Twin> twins = new ArrayList<>();
    for (Twin twin : pair.twins()) {
      // What follows the logits is the engine's spelling of a softmax, not a layer of the user's.
      if (!target.first.endsInSoftmax() || precedes(pair, twin.first(), pair.first().logits())) {
        twins.add(twin);
      }
    }
    Evaluator evaluator =
        Evaluator.withoutPrefix(
            new Graph(
                pair.nodes(), pair.first().output(), pair.first().output(), target.first.prefix()));
    evaluator.evaluate(input);
    List<List<Objective>> rows = new ArrayList<>();
    double[] found = new double[twins.size() + 1];
    for (int k = 0; k <= twins.size(); k++) {
      boolean last = k == twins.size();
      int[] xs =
          last ? new int[] {pair.first().output()} : pair.layer(twins.get(k).first()).inputs();
      int[] ys =
          last ? new int[] {pair.second().output()} : pair.layer(twins.get(k).second()).inputs();
      // A matrix product's partners number its outputs. What it reads is paired in place.
      boolean inPlace =
          last || LayerParts.of(pair.layer(twins.get(k).first())).role() == LayerParts.Role.JOINT;
      rows.add(new ArrayList<>());
      for (int operand = 0; operand < xs.length; operand++) {
        int x = xs[operand];
        int y = ys[operand];
        for (int j = 0; j < pair.layer(x).size(); j++) {
          int partner = inPlace ? j : twins.get(k).partners()[j];
          if (partner >= 0 && (x != y || j != partner)) {
            found[k] =
                Math.max(found[k], Math.abs(evaluator.values(y)[partner] - evaluator.values(x)[j]));
            rows.get(k).add(new Objective(new Form(2, 0).plus(1, y, partner).plus(-1, x, j)));
            rows.get(k).add(new Objective(new Form(2, 0).plus(-1, y, partner).plus(1, x, j)));
          }
        }
      }
    }
    double[] bounds = bounds(target, boxes, rows);
    List<Entry> entries = new ArrayList<>();
    for (int k = 0; k <= twins.size(); k++) {
      String name = k == twins.size() ? "output" : pair.nodes().get(twins.get(k).first()).name();
      entries.add(new Entry(name, found[k], bounds[k]));
    }
    return entries;
  }

  private static boolean precedes(Pair pair, int tensor, int later) {
    boolean[] reads = new boolean[later + 1];
    for (int t = tensor; t <= later; t++) {
      reads[t] = t == tensor;
      for (int input : pair.layer(t).inputs()) {
        reads[t] |= reads[input];
      }
    }
    return reads[later];
  }

  private static double[] bounds(Target target, List<Box> boxes, List<List<Objective>> rows) {
    Workspace workspace = new Workspace(target.plan, () -> false);
    Atoms atoms = new Atoms(workspace);
    double[] bounds = new double[rows.size()];
    for (Box box : boxes) {
      if (workspace.root(box.lower(), box.upper()) != Pass.LINEARIZED) {
        Arrays.fill(bounds, Double.POSITIVE_INFINITY);
        break;
      }
      for (int k = 0; k < bounds.length; k++) {
        atoms.start(Goal.anyOf(rows.get(k)));
        for (int from = 0; from < atoms.open.size(); from += workspace.block()) {
          atoms.boundBlock(atoms.open, from);
        }
        bounds[k] = Math.max(bounds[k], atoms.bound());
      }
    }
    return bounds;
  }
}
