package org.hexagondiff.bound;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.List;
import java.util.SplittableRandom;
import org.hexagondiff.bound.RandomPair.Family;
import org.hexagondiff.bound.stage.ActivationBounds;
import org.hexagondiff.kernel.linearize.Lines;
import org.hexagondiff.kernel.linearize.Plane;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Other tests expect {@link Exclusions} to find nothing. Here it must find each planted fault. */
class ExclusionsTest {
  private Workspace workspace;
  private double[][] values;
  private ActivationBounds bounds;
  private int slot;

  /** Makes a pass, and picks a pair of neurons that has both planes. */
  @BeforeEach
  void pass() {
    for (int seed = 0; ; seed++) {
      RandomPair random = RandomPair.of(seed, Family.RECTIFIERS);
      Differences rows = new Differences(random.first(), random.second(), false);
      workspace = rows.workspace;
      workspace.root(random.box().lower(), random.box().upper());
      values = Exclusions.values(rows.plan, random.sample(new SplittableRandom(seed)));
      for (ActivationBounds each : workspace.state.activations) {
        for (int k = 0; k < each.relaxedCount; k++) {
          bounds = each;
          slot = each.relaxed[k];
          if (each.stage.paired(slot)
              && each.dbounds.lower().weight[slot] > 0
              && each.dbounds.upper().weight[slot] > 0) {
            return;
          }
        }
      }
    }
  }

  @Test
  void aWrongRangeIsCaught() {
    int tensor = bounds.stage.xInput;
    String culprit = "the range of neuron " + slot + " of tensor " + tensor;
    assertCaught(culprit, workspace.state.ranges[tensor].lower, values[tensor][slot] + 1e-6);
    assertCaught(culprit, workspace.state.ranges[tensor].upper, values[tensor][slot] - 1e-6);
    assertCaught(culprit, workspace.state.ranges[tensor].upper, Double.NaN);
  }

  @Test
  void aWrongDifferenceIsCaught() {
    double difference = y() - bounds.gbounds.beta[slot] * x();
    assertCaught("the gbound" + place(), bounds.gbounds.ld, difference + 1e-6);
    assertCaught("the gbound" + place(), bounds.gbounds.ud, difference - 1e-6);
  }

  @Test
  void aWrongLineIsCaught() {
    assertLinesCaught(bounds.dbounds.first(), x());
    assertLinesCaught(bounds.dbounds.second(), y());
  }

  private void assertLinesCaught(Lines lines, double at) {
    double value = bounds.activation.value(at);
    String culprit = "a dbound" + place();
    assertCaught(culprit, lines.lowerIntercept, value - lines.lowerSlope[slot] * at + 1e-6);
    assertCaught(culprit, lines.upperIntercept, value - lines.upperSlope[slot] * at - 1e-6);
  }

  @Test
  void aWrongPlaneIsCaught() {
    double value =
        bounds.activation.value(y()) - bounds.gbounds.beta[slot] * bounds.activation.value(x());
    double past = 1e-6;
    for (Plane plane : List.of(bounds.dbounds.lower(), bounds.dbounds.upper())) {
      double touching = value - plane.onX[slot] * x() - plane.onY[slot] * y();
      assertCaught("a dbound" + place(), plane.intercept, touching + past);
      past = -past;
    }
  }

  /** Plants a number for the slot, and takes it out again. */
  private void assertCaught(String culprit, double[] numbers, double wrong) {
    assertNull(Exclusions.first(workspace, values));
    double right = numbers[slot];
    numbers[slot] = wrong;
    assertEquals(culprit, Exclusions.first(workspace, values));
    numbers[slot] = right;
  }

  private String place() {
    return " of slot " + slot + " of stage " + bounds.stage.index;
  }

  private double x() {
    return values[bounds.stage.xInput][slot];
  }

  private double y() {
    return values[bounds.stage.yInput][bounds.stage.yNeuron[slot]];
  }
}
