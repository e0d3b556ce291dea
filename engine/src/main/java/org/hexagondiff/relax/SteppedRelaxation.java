package org.hexagondiff.relax;

import org.hexagondiff.activation.elementary.Stepped;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.hexagondiff.kernel.linearize.Lines;
import org.hexagondiff.kernel.linearize.Slopes;
import org.hexagondiff.kernel.simd.Slack;
import org.hexagondiff.relax.envelope.Envelope;

/**
 * Linearizes a function that jumps. Its planes are those of the function without its jumps, moved
 * by every jump that can lie between x and y.
 */
final class SteppedRelaxation extends EnvelopeRelaxation {
  private final Stepped function;

  SteppedRelaxation(Stepped function, int slots) {
    super(Envelope.of(function), slots);
    this.function = function;
  }

  @Override
  void linesAndSlopes(Gbounds g, Lines first, Lines second, Slopes slopes) {
    lines(g.lx, g.ux, first);
    lines(g.ly, g.uy, second);
    for (int i = 0; i < slots; i++) {
      double least = Double.POSITIVE_INFINITY;
      double most = Double.NEGATIVE_INFINITY;
      int last = function.partAt(Math.max(g.ux[i], g.uy[i]));
      for (int part = function.partAt(Math.min(g.lx[i], g.ly[i])); part <= last; part++) {
        least = Math.min(least, function.slope(part));
        most = Math.max(most, function.slope(part));
      }
      slopes.setRange(i, least, most);
    }
  }

  @Override
  void mendPlanes(Gbounds g, Slopes slopes, Dbounds dbounds) {
    for (int i = 0; i < slots; i++) {
      for (int part = 0; part < function.parts() - 1; part++) {
        if (g.ud[i] > 0 && function.partAt(g.lx[i]) <= part && function.partAt(g.uy[i]) > part) {
          allow(function.jumpAfter(part), dbounds, i);
        }
        if (g.ld[i] < 0 && function.partAt(g.ly[i]) <= part && function.partAt(g.ux[i]) > part) {
          allow(-function.jumpAfter(part), dbounds, i);
        }
      }
    }
  }

  private static void allow(double jump, Dbounds dbounds, int i) {
    double[] intercept = (jump > 0 ? dbounds.upper() : dbounds.lower()).intercept;
    double error = Slack.SHORT * (Math.abs(intercept[i]) + Math.abs(jump));
    intercept[i] += jump + (jump > 0 ? error : -error);
  }
}
