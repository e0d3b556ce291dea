package org.hexagondiff.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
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
import org.hexagondiff.search.schedule.Quota;

/** Shows where two networks part: the largest difference between partners, layer by layer. */
public final class LayerDifferences {
  /**
   * One layer's largest difference at an input, and its limit over the region, which may be
   * infinite.
   */
  public record Entry(String name, double found, double bound) {}

  /** The neurons of a tensor of the first network, and their partners in one of the second. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Partners(int x, int y, int[] partners, int size) {
    boolean mayDiffer(int j) {
      return partners[j] >= 0 && (x != y || j != partners[j]);
    }

    double largestDifference(Evaluator evaluator) {
      double[] xs = evaluator.values(x);
      double[] ys = evaluator.values(y);
      double largest = 0;
      for (int j = 0; j < size; j++) {
        largest = mayDiffer(j) ? Math.max(largest, Math.abs(ys[partners[j]] - xs[j])) : largest;
      }
      return largest;
    }

    /** The limit on that after a pass, one block of rows at a time; infinite after a stop. */
    double bound(WorkerMemory memory) {
      double bound = 0;
      List<Objective> rows = new ArrayList<>();
      for (int j = 0; j < size; j++) {
        for (int sign = 1; sign >= -1 && mayDiffer(j); sign -= 2) {
          rows.add(new Objective(new Form(2, 0).plus(sign, y, partners[j]).plus(-sign, x, j)));
        }
        if (rows.size() == memory.workspace.block() || (j == size - 1 && !rows.isEmpty())) {
          if (memory.stopped()) {
            return Double.POSITIVE_INFINITY;
          }
          memory.atoms.start(Goal.anyOf(rows));
          memory.atoms.boundBlock(memory.atoms.open, 0);
          bound = Math.max(bound, memory.atoms.bound());
          rows = new ArrayList<>();
        }
      }
      return bound;
    }
  }

  private LayerDifferences() {}

  static List<Entry> of(Target target, List<Box> boxes, double[] input, Quota quota) {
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
    List<List<Partners>> layers = new ArrayList<>();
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
      layers.add(new ArrayList<>());
      for (int operand = 0; operand < xs.length; operand++) {
        int size = pair.layer(xs[operand]).size();
        int[] partners = inPlace ? IntStream.range(0, size).toArray() : twins.get(k).partners();
        Partners read = new Partners(xs[operand], ys[operand], partners, size);
        layers.get(k).add(read);
        found[k] = Math.max(found[k], read.largestDifference(evaluator));
      }
    }
    double[] bounds = bounds(target, boxes, layers, quota);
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

  private static double[] bounds(
      Target target, List<Box> boxes, List<List<Partners>> layers, Quota quota) {
    double[] bounds = new double[layers.size()];
    if (BranchAndBound.threadsThatFit(target.pair) < 1 || quota.isOver()) {
      Arrays.fill(bounds, Double.POSITIVE_INFINITY);
      return bounds;
    }
    WorkerMemory memory = target.borrow();
    memory.serve(quota);
    for (Box box : boxes) {
      if (memory.workspace.wholeRoot(box.lower(), box.upper()) != Pass.LINEARIZED) {
        Arrays.fill(bounds, Double.POSITIVE_INFINITY);
        break;
      }
      for (int k = 0; k < bounds.length; k++) {
        for (Partners read : layers.get(k)) {
          bounds[k] = Math.max(bounds[k], read.bound(memory));
        }
      }
    }
    memory.rest();
    target.giveBack(memory);
    return bounds;
  }
}
