package org.hexagondiff.search;

import java.util.List;
import org.hexagondiff.graph.Prefix;
import org.hexagondiff.query.Case;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.schedule.Quota;
import org.jspecify.annotations.Nullable;

/**
 * One question, with its limits. All cases seek the same kind of violation, and the same distance.
 *
 * @param prefix the layers from the boxes to the input, if the boxes are of parameters
 * @param routes the parts of the cases that are asked about
 * @param gap where epsilon is infinite, how far above the difference found the bound may end,
 *     relative
 */
public record Request(
    @Nullable Prefix prefix,
    List<Case> cases,
    List<Route> routes,
    double gap,
    Quota quota,
    Techniques techniques,
    @Nullable Listener listener,
    Observer observer) {
  public Violation violation() {
    return cases.get(0).violation();
  }

  /** The same question for one plain pass, within so long since the call began. */
  Request inOnePass(long nanos) {
    Techniques plain = new Techniques(techniques.attack(), false, false, 0);
    return new Request(
        prefix,
        cases,
        routes,
        gap,
        quota.limited(nanos, Math.min(1, quota.jobs())),
        plain,
        listener,
        observer);
  }

  /** The same question within other limits. */
  Request within(Quota limits) {
    return new Request(prefix, cases, routes, gap, limits, techniques, listener, observer);
  }

  /** A question beside this one, about all of the same boxes. Nobody hears of its progress. */
  public Request seeking(Violation other, Quota limits) {
    List<Case> others = cases.stream().map(each -> new Case(each.box(), other)).toList();
    return new Request(
        prefix, others, Route.roots(others.size()), 0, limits, techniques, null, Observer.NONE);
  }

  void report(long subproblems, long open, double bound, double found) {
    if (listener != null) {
      listener.progress(subproblems, open, bound, found);
    }
  }

  /** Whether the routes leave out some of the cases' inputs. */
  public boolean isPartial() {
    boolean roots = routes.size() == cases.size();
    for (int k = 0; roots && k < routes.size(); k++) {
      roots = routes.get(k).root() == k && routes.get(k).decisions().isEmpty();
    }
    return !roots && !Cover.gaps(Route.roots(cases.size()), routes).isEmpty();
  }

  /** Whether it asks about a single input, and is to be decided and not divided. */
  public boolean isOnePoint() {
    return isToBeDecidedWhole() && cases.get(0).box().isPoint();
  }

  /** Whether it is about all of one case, and is not being cut into parts. */
  boolean isToBeDecidedWhole() {
    return cases.size() == 1 && isOneWholeCase() && quota.open() == Integer.MAX_VALUE;
  }

  boolean isOneWholeCase() {
    return routes.size() == 1 && routes.get(0).root() == 0 && routes.get(0).decisions().isEmpty();
  }

  /**
   * What the search may use.
   *
   * @param onlyEvaluations if positive, it bounds nothing, and attacks each case for this long
   */
  public record Techniques(
      boolean attack, boolean optimisation, boolean neuronSplits, long onlyEvaluations) {}

  /**
   * Hears of a run's state. A bound that is not known is infinite, and a difference not found is
   * NaN.
   */
  public interface Listener {
    void progress(long subproblems, long open, double bound, double found);
  }
}
