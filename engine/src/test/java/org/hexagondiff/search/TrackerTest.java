package org.hexagondiff.search;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.hexagondiff.bound.op.Pass;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.query.Box;
import org.hexagondiff.query.Case;
import org.hexagondiff.query.Violation;
import org.hexagondiff.runtime.RuntimeModel;
import org.hexagondiff.search.attack.Findings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/**
 * The tracker notices a wrong step. The pair is x against relu(x), which are 0.75 apart at -0.75.
 */
class TrackerTest {
  private final Tracker tracker = new Tracker(new double[] {-0.75});
  private final Case sought =
      new Case(
          new Box(new double[] {-1}, new double[] {1}),
          new Violation.Distance(Violation.Metric.LINF, 0.5));
  private final Piece whole = Piece.whole(0, sought);
  private final WorkerMemory memory;

  TrackerTest() {
    GraphBuilder builder = new GraphBuilder(1);
    Graph relu = builder.build(builder.activate("relu", 0, Rectifier.RELU));
    GraphPair graphs = new GraphPair(new GraphBuilder(1).build(0), relu, RuntimeModel.REAL, null);
    Target target = graphs.target(graphs.matching(() -> false), Target.Kind.OUTPUTS, 0);
    Request request = new Request(null, List.of(sought), List.of(), 0, null, null, null, tracker);
    tracker.began(target, new SearchState(target, request, new Findings(1)));
    memory = target.borrow();
    memory.serve(() -> false);
    memory.atoms.start(target.distance);
  }

  @Test
  void aSplitThatDropsTheWrongSideIsCaught() {
    replace(whole.half(0, false));
    replace(side(false));
    assertLost("the split", () -> replace(whole.half(0, true)));
    assertLost("the split", () -> replace(side(true)));
    assertLost("closing", () -> tracker.replaced(Subproblem.root(whole, List.of()), List.of()));
  }

  @Test
  void boundsOfAnotherBoxAreCaught() {
    memory.workspace.root(new double[] {0}, new double[] {1});
    memory.atoms.boundBlock(memory.atoms.open, 0);
    assertLost("the range", () -> tracker.passed(whole, Pass.LINEARIZED, memory.workspace));
    assertLost("the bound on atom", () -> tracker.bounded(whole, memory.atoms));
    assertLost("a pass that found no", () -> tracker.passed(whole, Pass.EMPTY, memory.workspace));
  }

  private Piece side(boolean above) {
    Split.Choice choice = new Split.Choice(0, 0, Split.Axis.X, 0, above, 1, 1);
    return whole.side(memory.workspace.split(choice, null), 0);
  }

  private void replace(Piece part) {
    tracker.replaced(Subproblem.root(whole, List.of()), List.of(Subproblem.root(part, List.of())));
  }

  private static void assertLost(String culprit, Executable step) {
    String message = String.valueOf(assertThrows(AssertionError.class, step).getMessage());
    assertTrue(message.startsWith(culprit), message);
  }
}
