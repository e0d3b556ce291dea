package org.hexagondiff.search;

import org.hexagondiff.search.attack.Attack;

/**
 * Spends on counterexamples in proportion to the proof's effort, so an easy proof pays almost
 * nothing.
 */
final class AttackSchedule {
  /**
   * The attack's work beside the prover's; more where the difference found is half of the answer.
   */
  private static final double SHARE = 0.05;

  private static final double MEASURING_SHARE = 0.2;

  /** Across quantisers gradients mislead and splits gain little, so the attack starts with more. */
  private static final double QUANTISED_SHARE = 0.5;

  private static final int QUANTISED_EVALUATIONS = 20_000;

  /** Evaluations for a root that the cheap pass leaves open, before anything dearer is tried. */
  static final int OPENING = 8;

  /** Evaluations for the moment when it turns out that there will be no proof. */
  private static final int LAST_RESORT = 2000;

  /** A large pair gets fewer, which take some seconds. */
  private static final double LAST_RESORT_WORK = 5e10;

  private static final int NO_CASE = -1;

  private final WorkerMemory memory;
  private final Attacks attacks;
  private final Attack attack;
  private final SearchState state;
  private final boolean enabled;
  private final double evaluationWork;
  private int current = NO_CASE;
  private long seed;
  private long paidUpTo;
  private long spent;
  private boolean resorted;

  AttackSchedule(
      WorkerMemory memory, SearchState state, boolean enabled, Attacks attacks, int worker) {
    this.memory = memory;
    this.state = state;
    this.enabled = enabled;
    this.attacks = attacks;
    evaluationWork = attacks.cost.work();
    attack = attacks.borrow();
    seed = (long) worker << Integer.SIZE;
    paidUpTo = memory.workspace.work();
  }

  private boolean turnTo(Piece piece) {
    if (enabled && piece.root() != current) {
      current = piece.root();
      attack.begin(piece.sought(), state.findings, seed++, memory::stopped);
    }
    return enabled;
  }

  void probe(Piece piece, double[] point) {
    if (turnTo(piece)) {
      attack.probe(point);
    }
  }

  private void search(Piece piece, long evaluations) {
    if (turnTo(piece)) {
      attack.search(evaluations);
    }
  }

  /** Evaluates the centre of a small pair's root, whose first bound has been cut short. */
  void lastGlance(Piece root) {
    if (attacks.cost.isSmall() && root.depth() == 0) {
      probe(root, root.centre());
    }
  }

  void open(Piece piece) {
    search(piece, OPENING);
  }

  /** Searches for as long as the prover's work since the last time has paid for. */
  void keepUp(Piece piece) {
    long work = memory.workspace.work();
    boolean early = attack.crossesQuantisers() && spent < QUANTISED_EVALUATIONS;
    double share = early ? QUANTISED_SHARE : state.measures() ? MEASURING_SHARE : SHARE;
    long evaluations = (long) ((work - paidUpTo) * share / evaluationWork);
    if (evaluations >= OPENING && turnTo(piece)) {
      paidUpTo = work;
      spent += evaluations;
      attack.search(evaluations);
    }
  }

  void lastResort(Piece piece) {
    if (!resorted && turnTo(piece)) {
      resorted = true;
      attack.search((long) Math.min(LAST_RESORT, OPENING + LAST_RESORT_WORK / evaluationWork));
    }
  }

  void leave() {
    attacks.giveBack(attack);
  }

  void settle() {
    if (current != NO_CASE) {
      attack.settle();
    }
  }
}
