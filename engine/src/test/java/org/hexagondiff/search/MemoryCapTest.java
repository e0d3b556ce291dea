package org.hexagondiff.search;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import org.hexagondiff.Region;
import org.hexagondiff.Specification;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.model.Choices;
import org.hexagondiff.onnx.OnnxReader;
import org.hexagondiff.query.Box;
import org.hexagondiff.query.Case;
import org.hexagondiff.query.Violation;
import org.hexagondiff.runtime.RuntimeModel;
import org.hexagondiff.search.schedule.Quota;
import org.junit.jupiter.api.Test;

class MemoryCapTest {
  private static final Path FOLDER = Path.of("..", "testdata", "mlp_tanh_fp16w");

  /** Just below a difference that some input shows, so the proof can never end. */
  private static final double EPSILON = 0.001;

  @Test
  void pastTheCapTheFrontierStopsGrowingAndTheBoundStillHolds() {
    Outcome free = search(Long.MAX_VALUE);
    Outcome capped = search(0);
    assertEquals(Outcome.Ending.SUBPROBLEM_LIMIT, capped.ending());
    assertTrue(2 * capped.open() < free.open(), capped.open() + " against " + free.open());
    assertTrue(capped.bound() >= free.bound());
  }

  private static Outcome search(long cap) {
    Graph first = OnnxReader.read(FOLDER.resolve("first.onnx"), Choices.NONE).graph();
    Graph second = OnnxReader.read(FOLDER.resolve("second.onnx"), Choices.NONE).graph();
    Region region = Specification.read(FOLDER.resolve("box.vnnlib")).region();
    Case sought =
        new Case(
            new Box(region.lower(0), region.upper(0)),
            new Violation.Distance(Violation.Metric.LINF, EPSILON));
    return new Prover(first, second, RuntimeModel.REAL)
        .solve(
            new Request(
                null,
                List.of(sought),
                Route.roots(1),
                0,
                new Quota(
                    System.nanoTime(),
                    Long.MAX_VALUE,
                    1,
                    1000,
                    Integer.MAX_VALUE,
                    cap,
                    () -> false),
                new Request.Techniques(false, false, true, 0),
                null,
                Observer.NONE));
  }
}
