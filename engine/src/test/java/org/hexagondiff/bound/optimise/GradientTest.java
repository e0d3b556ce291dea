package org.hexagondiff.bound.optimise;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import org.hexagondiff.bound.RandomPair;
import org.hexagondiff.bound.RandomPair.Family;
import org.hexagondiff.bound.op.Layout;
import org.hexagondiff.bound.op.Operator;
import org.hexagondiff.bound.op.Pass;
import org.hexagondiff.bound.op.PassState;
import org.hexagondiff.bound.op.PeakValues;
import org.hexagondiff.bound.op.Rows;
import org.hexagondiff.bound.op.Tightener;
import org.hexagondiff.bound.op.Tuner;
import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.bound.stage.ActivationBounds;
import org.hexagondiff.bound.stage.ProductSlopes;
import org.hexagondiff.bound.stage.SplitChoice;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.bound.stage.StageBounds;
import org.hexagondiff.pair.Matcher;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.runtime.RuntimeModel;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The forward pass gives the derivatives that finite differences of the sweep's bound give. */
class GradientTest {
  private static final double STEP = 1e-6;

  /** What Adam keeps of its first gradient. */
  private static final double KEPT = 0.4;

  @ParameterizedTest
  @EnumSource(Family.class)
  void byTheFreeChoices(Family family) {
    int compared = 0;
    for (long seed = 0; seed < 25; seed++) {
      Subject subject = new Subject(RandomPair.of(seed, family));
      double[] state = subject.tuned.cell.state;
      int cells = subject.tuned.entries();
      for (int cell = 0; cell < cells; cell++) {
        for (int p = 0; p < Cell.PARAMETERS; p++) {
          state[cell * Cell.SIZE + p * Adam.PARAMETER] = 0.3 + 0.05 * p;
        }
      }
      subject.bound(0);
      subject.peak.run(1);
      for (int k = 0; k < Math.min(cells, 12) * Cell.PARAMETERS; k++) {
        int at = k / Cell.PARAMETERS * Cell.SIZE + k % Cell.PARAMETERS * Adam.PARAMETER;
        double middle = subject.bound(0);
        state[at] += STEP;
        double above = (subject.bound(0) - middle) / STEP;
        state[at] -= 2 * STEP;
        double below = (middle - subject.bound(0)) / STEP;
        state[at] += STEP;
        compared += compare(below, state[at + 1] / KEPT, above, seed);
      }
    }
    assertTrue(compared > 50, "compared " + compared);
  }

  /** This is the gradient of a Lagrange multiplier. */
  @ParameterizedTest
  @EnumSource(Family.class)
  void byACoefficient(Family family) {
    int compared = 0;
    for (long seed = 0; seed < 25; seed++) {
      Subject subject = new Subject(RandomPair.of(seed, family));
      double middle = subject.bound(0);
      subject.peak.run(1);
      double value = subject.peak.value(subject.atom, 0);
      double above = (subject.bound(STEP) - middle) / STEP;
      double below = (middle - subject.bound(-STEP)) / STEP;
      compared += compare(below, value, above, seed);
    }
    assertTrue(compared > 15, "compared " + compared);
  }

  /** Returns 1 if it compared a slope that is not zero, and not at a kink. */
  private static int compare(double below, double slope, double above, long seed) {
    double room = 1e-4 * (1 + Math.abs(above));
    if (Math.abs(above - below) > room) {
      return 0;
    }
    assertEquals(above, slope, 10 * room, "seed " + seed);
    return Math.abs(slope) > 1e-6 ? 1 : 0;
  }

  /** One row over a pass that has only intervals, and an optimiser whose steps have no length. */
  private static final class Subject implements Tightener, Tuner {
    final TunedSubstitution tuned;
    final PeakValues peak;
    final Form atom;
    private final PassState state;
    private final Rows rows;
    private final Descent descent;
    private final Form lead;

    Subject(RandomPair random) {
      Pair pair = Matcher.match(random.first(), random.second(), true, () -> false);
      boolean[] all = new boolean[pair.nodes().size()];
      Arrays.fill(all, true);
      state = new PassState(new Layout(pair, all, all.length, RuntimeModel.REAL));
      Arrays.stream(state.stages).forEach(StageBounds::reset);
      state.start(random.box().lower(), random.box().upper());
      rows = new Rows(state);
      for (Operator operator : state.layout.operators) {
        assertEquals(Pass.LINEARIZED, operator.enclose(state, this));
      }
      Adam adam = new Adam();
      adam.start(0);
      adam.nextStep();
      tuned = new TunedSubstitution(state, adam);
      descent = new Descent(tuned, adam);
      peak = new PeakValues(rows, this);
      lead =
          new Form(2, 0).plus(1, pair.second().output(), 0).plus(-0.75, pair.first().output(), 0);
      atom = new Form(1, 0.5).plus(1, pair.first().output(), 1);
      tuned.start(1, Tuning.COLD);
      bound(0);
    }

    double bound(double more) {
      rows.clear(1);
      rows.add(0, 1, lead);
      rows.add(0, 0.25 + more, atom);
      rows.sweep(tuned);
      return rows.bound(0);
    }

    @Override
    public boolean isRoot() {
      return true;
    }

    @Override
    public Pass gbounds(StageBounds bounds) {
      bounds.intersect(state.ranges);
      return Pass.LINEARIZED;
    }

    @Override
    public Pass neurons(Stage stage, int tensor, int[] neurons, int count) {
      return Pass.LINEARIZED;
    }

    @Override
    public void range(int tensor) {}

    @Override
    public void ranges(Form[] forms, int count, double[] lower, double[] upper) {
      for (int k = 0; k < count; k++) {
        rows.clear(2);
        rows.add(0, -1, forms[k]);
        rows.add(1, 1, forms[k]);
        rows.sweep(false);
        lower[k] = -rows.bound(0);
        upper[k] = rows.bound(1);
      }
    }

    @Override
    public void descend(ActivationBounds bounds, Strips coefficients, Strips values, int count) {
      descent.forward(bounds, coefficients, values, count);
    }

    @Override
    public void offerSplits(ActivationBounds bounds, int row, SplitChoice choice) {}

    @Override
    public ProductSlopes productSlopes() {
      return tuned.productSlopes();
    }
  }
}
