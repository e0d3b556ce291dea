package org.hexagondiff.relax;

import static org.hexagondiff.relax.RandomHexagons.describe;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.util.List;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.junit.jupiter.api.Test;

final class GboundsTest {
  @Test
  void tighteningKeepsEveryPointAndMovesNoSideOut() {
    RandomHexagons random = new RandomHexagons(1);
    Gbounds g = random.layer(1500, true);
    for (int i = 0; i < g.slots; i++) {
      List<BigDecimal[]> points = random.points(g, i);
      double[] before = {g.lx[i], -g.ux[i], g.ly[i], -g.uy[i], g.ld[i], -g.ud[i]};
      String hexagon = describe(g, i);
      assertTrue(g.tighten(i), hexagon);
      double[] after = {g.lx[i], -g.ux[i], g.ly[i], -g.uy[i], g.ld[i], -g.ud[i]};
      for (int side = 0; side < before.length; side++) {
        assertTrue(after[side] >= before[side], hexagon);
      }
      for (BigDecimal[] point : points) {
        assertTrue(RandomHexagons.contains(g, i, point[0], point[1]), hexagon);
      }
    }
  }

  @Test
  void eachSideIsCutByTheOtherTwo() {
    Gbounds g = RandomHexagons.single(-10, 1, -1, 1);
    g.beta[0] = 2;
    g.ly[0] = -3;
    g.uy[0] = 10;
    assertTrue(g.tighten(0));
    assertEquals(-2, g.lx[0], 1e-13);
    assertEquals(3, g.uy[0], 1e-13);
  }

  @Test
  void anUnboundedDifferenceComesOutFinite() {
    Gbounds g = RandomHexagons.single(1, 2, 3, 4);
    g.ld[0] = Double.NEGATIVE_INFINITY;
    g.ud[0] = Double.POSITIVE_INFINITY;
    assertTrue(g.tighten(0));
    assertEquals(2, g.ld[0], 1e-13);
    assertEquals(5, g.ud[0], 1e-13);
    assertEquals(1, g.lx[0]);
    assertEquals(6, g.uy[0]);
  }

  @Test
  void aDifferenceThatMissesTheBoxIsEmpty() {
    Gbounds g = RandomHexagons.single(0, 1, 0, 0);
    g.ld[0] = 1;
    g.ud[0] = 2;
    assertTrue(g.tighten(0));
    g.ld[0] = 1.000001;
    assertFalse(g.tighten(0));
  }
}
