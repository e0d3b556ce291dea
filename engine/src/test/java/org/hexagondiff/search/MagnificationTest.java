package org.hexagondiff.search;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Random;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Rectifier;
import org.junit.jupiter.api.Test;

class MagnificationTest {
  private static final int WIDTH = 64;

  /** Its values keep their size, while each layer multiplies a limit by about 4.5. */
  private static Graph network(int depth) {
    Random random = new Random(1);
    GraphBuilder graph = new GraphBuilder(WIDTH);
    int tensor = GraphBuilder.INPUT;
    for (int k = 0; k < depth; k++) {
      double[] weights = random.doubles(WIDTH * WIDTH, -0.28, 0.28).toArray();
      tensor = graph.dense("dense", tensor, weights, new double[WIDTH]);
      tensor = graph.activate("relu", tensor, Rectifier.RELU);
    }
    return graph.build(tensor);
  }

  @Test
  void onlyGreatDepthRulesOutProofs() {
    assertFalse(Magnification.rulesOutProofs(network(24)));
    assertTrue(Magnification.rulesOutProofs(network(40)));
  }
}
