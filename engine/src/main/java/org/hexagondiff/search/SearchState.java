package org.hexagondiff.search;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.Outcome.Ending;
import org.hexagondiff.search.attack.Findings;
import org.jspecify.annotations.Nullable;

/** What the threads of one run have established together, and the threshold that follows. */
final class SearchState {
  /** The worst bounds at which one thread has closed the atoms of a distance. */
  static final class Account {
    private final double[] atoms;
    private volatile double worst = Double.NEGATIVE_INFINITY;

    private Account(int count) {
      atoms = new double[count];
      Arrays.fill(atoms, Double.NEGATIVE_INFINITY);
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread writes.
    void close(int atom, double bound) {
      atoms[atom] = Math.max(atoms[atom], bound);
      worst = Math.max(worst, bound);
    }

    void closeUnbounded() {
      Arrays.fill(atoms, Double.POSITIVE_INFINITY);
      worst = Double.POSITIVE_INFINITY;
    }
  }

  final Findings findings;
  final double gap;

  /** The distance sought, or null for the other violations. */
  final Violation.@Nullable Distance distance;

  /** The tensor that has left a root without a bound. */
  volatile @Nullable String overflowing;

  /** Whether a root's bound is mostly from intervals, and so says nothing of what is to come. */
  volatile boolean cutShort;

  private final Target target;
  private final List<Account> accounts = new CopyOnWriteArrayList<>();
  private final double[] rootBounds;
  private int rootsLeft;
  private volatile @Nullable Ending givenUp;
  private volatile double floor = Double.NEGATIVE_INFINITY;

  SearchState(Target target, Request request, Findings findings) {
    this.target = target;
    gap = request.gap();
    this.findings = findings;
    distance = request.violation() instanceof Violation.Distance d ? d : null;
    rootBounds = new double[target.differences.size()];
  }

  Account newAccount() {
    Account account = new Account(target.distance.atoms().size());
    accounts.add(account);
    return account;
  }

  /** Whether the run narrows an interval, and so has no fixed epsilon. */
  boolean measures() {
    return distance != null && distance.measures();
  }

  /** Whether the goal's atoms are the outputs' differences. */
  boolean seeksMaximumNorm() {
    return distance != null && distance.metric() == Violation.Metric.LINF;
  }

  /** Atoms with a bound below this need no more work. It never falls during a run. */
  double threshold() {
    if (distance == null) {
      return Math.max(0, floor);
    }
    double limit = findings.accepted(distance, gap);
    return Math.max(
        floor, distance.metric() == Violation.Metric.L2 ? Math.nextDown(limit * limit) : limit);
  }

  /** Notes that a bound cannot be lowered, so that there is no proof and no use in lower ones. */
  synchronized void giveUp(double bound, Ending why) {
    givenUp = givenUp == Ending.OVERFLOW ? givenUp : why;
    floor = Math.max(floor, Math.nextUp(bound));
  }

  @Nullable Ending givenUp() {
    return givenUp;
  }

  /** A bound that could not be lowered is good enough if the difference found has caught up. */
  boolean isWithinGap(double bound) {
    return measures() && bound <= findings.found() * (1 + gap);
  }

  /** Notes that so many more roots wait to be bounded. */
  synchronized void addRoots(int count) {
    rootsLeft += count;
  }

  /** Takes a root's bounds on the outputs' differences. */
  synchronized void rootBounded(double[] bounds) {
    for (int k = 0; k < rootBounds.length; k++) {
      rootBounds[k] = Math.max(rootBounds[k], bounds[k]);
    }
    rootsLeft--;
  }

  /**
   * The limit on the distance. A thread closes an atom before it lowers the bound in its hand, so
   * the worst open bound must be read first.
   */
  double bound(double open) {
    double bound = 0;
    if (distance == null) {
      for (double limit : rootOutputBounds()) {
        bound = Math.max(bound, limit);
      }
      return bound;
    }
    bound = Math.max(bound, open);
    for (Account account : accounts) {
      bound = Math.max(bound, account.worst);
    }
    return distance.metric() == Violation.Metric.L2 ? Math.nextUp(Math.sqrt(bound)) : bound;
  }

  private synchronized double[] rootOutputBounds() {
    double[] bounds = new double[target.first.outputSize()];
    for (int j = 0; j < bounds.length; j++) {
      boolean known = rootsLeft == 0 && rootBounds.length > 0;
      bounds[j] =
          known ? Math.max(rootBounds[2 * j], rootBounds[2 * j + 1]) : Double.POSITIVE_INFINITY;
    }
    return bounds;
  }

  /** The limit on each output's difference, once all threads have ended. */
  double[] outputBounds(double bound, List<Subproblem> open) {
    double[] bounds = rootOutputBounds();
    if (distance == null) {
      return bounds;
    }
    double[] searched = new double[bounds.length];
    if (seeksMaximumNorm()) {
      gatherAtoms(searched, open);
    } else {
      Arrays.fill(searched, bound);
    }
    for (int j = 0; j < bounds.length; j++) {
      bounds[j] = Math.min(bounds[j], searched[j]);
    }
    return bounds;
  }

  /** Each output has two atoms, each either closed or open in every subproblem. */
  private void gatherAtoms(double[] outputs, List<Subproblem> open) {
    for (Account account : accounts) {
      for (int atom = 0; atom < 2 * outputs.length; atom++) {
        outputs[atom / 2] = Math.max(outputs[atom / 2], account.atoms[atom]);
      }
    }
    for (Subproblem subproblem : open) {
      ParentBounds parent = subproblem.parent();
      if (parent == null) {
        Arrays.fill(outputs, Double.POSITIVE_INFINITY);
        return;
      }
      for (int k = 0; k < parent.open().length; k++) {
        int output = parent.open()[k] / 2;
        outputs[output] = Math.max(outputs[output], parent.bounds()[k]);
      }
    }
  }
}
