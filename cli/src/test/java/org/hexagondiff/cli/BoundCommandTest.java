package org.hexagondiff.cli;

import static org.hexagondiff.cli.Cli.onBox;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class BoundCommandTest {
  @Test
  void narrowsToTheGap() throws IOException {
    Cli.Node json = Cli.run("bound", onBox("mlp_relu_fp16w"), "--gap 0.5 --json").exits(0).json();
    assertEquals("equivalent", json.text("verdict"));
    assertTrue(json.number("found") > 0.002 && json.number("bound") <= 1.5 * json.number("found"));
    assertEquals(64, json.get("worst").numbers("input").length);
    assertEquals(10, json.get("outputs").items().size());
    for (Cli.Node output : json.get("outputs").items()) {
      assertTrue(output.number("found") <= output.number("bound"));
    }
  }

  @Test
  void anyFiniteIntervalSucceeds() {
    Cli.run("bound", onBox("mlp_qdq_tensor"), "--gap 0 --max-subproblems 2 --norm l2")
        .exits(0)
        .prints("bounded: the largest L2 distance is between ", "subproblem limit", "output ");
  }
}
