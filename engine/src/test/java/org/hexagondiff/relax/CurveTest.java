package org.hexagondiff.relax;

import static org.hexagondiff.relax.Exact.big;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.activation.curve.Curve;
import org.hexagondiff.activation.elementary.Arc;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What each curve states about itself is true. */
final class CurveTest {
  static List<Exact> curves() {
    return Exact.all().stream().filter(f -> f.activation() instanceof Curve).toList();
  }

  @Test
  void everyActivationInTheTableHasAnExactDefinition() throws IllegalAccessException {
    for (Field field : Activations.class.getFields()) {
      Object activation = field.get(null);
      assertTrue(
          Exact.all().stream().anyMatch(f -> f.activation().equals(activation)), field.getName());
    }
  }

  @ParameterizedTest
  @MethodSource("curves")
  void derivativesAreWithinTheirStatedError(Exact f) {
    Curve curve = (Curve) f.activation();
    Random random = new Random(1);
    BigDecimal step = new BigDecimal("1e-12");
    for (int trial = 0; trial < 100; trial++) {
      double x = random.nextGaussian() * Math.pow(10, random.nextDouble(-1.5, 1.2));
      if (!curve.admits(x - 0.01, x + 0.01)) {
        continue;
      }
      BigDecimal rise =
          f.function().apply(big(x).add(step)).subtract(f.function().apply(big(x).subtract(step)));
      BigDecimal slope = rise.multiply(new BigDecimal("5e11"));
      double error = slope.subtract(big(curve.derivative(x))).doubleValue();
      assertEquals(0, error, curve.derivativeError(x), "at " + x);
    }
  }

  @ParameterizedTest
  @MethodSource("curves")
  void bendsAndThirdDerivativesAreAsStated(Exact f) {
    Curve curve = (Curve) f.activation();
    double step = 0x1p-10;
    for (int piece = 0; piece < curve.pieces(); piece++) {
      double side = curve.isConcave(piece, 1) ? -1 : 1;
      double end = Math.min(curve.end(piece), 12) - step;
      for (double x = Math.max(curve.start(piece), -12) + step; x <= end; x += step) {
        if (!curve.admits(x - step, x + step)
            || (curve instanceof Arc arc && x - step <= arc.cut())) {
          continue;
        }
        double before = curve.derivativeWithin(piece, x - step);
        double here = curve.derivativeWithin(piece, x);
        double after = curve.derivativeWithin(piece, x + step);
        double error = 2 * (curve.derivativeError(x - step) + curve.derivativeError(x + step));
        assertTrue(side * (here - before) >= -error && side * (after - here) >= -error);
        double limit = curve.thirdDerivativeLimit(x - step, x + step);
        assertTrue(Math.abs(before - 2 * here + after) <= limit * step * step + error);
        assertTrue(!curve.rises() || here >= 0);
      }
    }
  }
}
