package org.hexagondiff.search.attack;

import org.hexagondiff.search.property.AttackGoal;

/**
 * Closes in on a decision boundary between two points. Two similar networks disagree in a sliver
 * around it, which sampling misses.
 */
final class Bisection {
  private static final int LONGEST = 48;

  /** Halvings after the sliver is first hit, to get from its edge towards its middle. */
  private static final int CENTRING = 4;

  private final Domain domain;
  private final double[] near;
  private final double[] far;
  private final double[] middle;
  private int nearSide = AttackGoal.NO_SIDE;
  private int remaining;
  private long spent;

  Bisection(Domain domain) {
    this.domain = domain;
    near = new double[domain.size()];
    far = new double[near.length];
    middle = new double[near.length];
  }

  void reset() {
    nearSide = AttackGoal.NO_SIDE;
    remaining = 0;
    spent = 0;
  }

  boolean isRunning() {
    return remaining > 0;
  }

  /** Notes a point just visited, and starts if a boundary lies between it and the one before. */
  void notice(double[] point, Landscape landscape) {
    int side = landscape.goal().side();
    if (side == AttackGoal.NO_SIDE || isRunning()) {
      return;
    }
    boolean affordable = 2 * spent <= landscape.evaluations();
    if (nearSide != AttackGoal.NO_SIDE && side != nearSide && affordable) {
      System.arraycopy(point, 0, far, 0, far.length);
      remaining = LONGEST;
    } else {
      System.arraycopy(point, 0, near, 0, near.length);
      nearSide = side;
    }
  }

  void step(Landscape landscape) {
    boolean leftNear = false;
    boolean leftFar = false;
    for (int i = 0; i < middle.length; i++) {
      middle[i] = domain.snap(i, 0.5 * near[i] + 0.5 * far[i]);
      leftNear |= middle[i] != near[i];
      leftFar |= middle[i] != far[i];
    }
    if (!leftNear || !leftFar) {
      remaining = 0;
      return;
    }
    landscape.visit(middle);
    spent++;
    double[] replaced = landscape.goal().side() == nearSide ? near : far;
    System.arraycopy(middle, 0, replaced, 0, middle.length);
    remaining = landscape.margin() > 0 ? Math.min(remaining - 1, CENTRING) : remaining - 1;
  }
}
