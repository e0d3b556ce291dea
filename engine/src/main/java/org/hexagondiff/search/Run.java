package org.hexagondiff.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.hexagondiff.search.Outcome.Ending;
import org.hexagondiff.search.schedule.Crew;
import org.hexagondiff.search.schedule.Frontier;
import org.hexagondiff.search.schedule.Supervisor;

/** One branch-and-bound search: it puts the roots on a frontier, and sums up what the crew did. */
final class Run {
  private final Target target;
  private final Request request;
  private final Ledger ledger;
  private final Frontier<Subproblem> frontier;
  private final Supervisor supervisor;
  private final Forecast forecast = new Forecast();
  private final List<Worker> workers = new ArrayList<>();

  Run(Target target, Request request, long memoryCap) {
    this.target = target;
    this.request = request;
    ledger = new Ledger(target, request);
    frontier = new Frontier<>(memoryCap);
    supervisor = new Supervisor(request.quota(), ledger::isRefuted, this::report);
    Map<Integer, List<Route>> roots = new TreeMap<>();
    for (Route route : request.routes()) {
      Resumer.require(route.root() >= 0 && route.root() < request.cases().size());
      roots.computeIfAbsent(route.root(), root -> new ArrayList<>()).add(route);
    }
    roots.forEach(
        (root, routes) ->
            frontier.add(Resumer.root(Piece.whole(root, request.cases().get(root)), routes)));
    ledger.addRoots(roots.size());
  }

  Outcome execute() {
    new Crew<>(frontier, supervisor, this::hire).run();
    List<Subproblem> open = frontier.remaining();
    if (!open.isEmpty() || ledger.givenUp() != null) {
      workers.forEach(Worker::settle);
    }
    workers.forEach(Worker::leave);
    double bound = ledger.bound(frontier.bound());
    Ending ending = ending(bound);
    return new Outcome(
        ending,
        supervisor.jobs(),
        open.size(),
        bound,
        ledger.outputBounds(bound, open),
        ledger.findings,
        ending == Ending.PROVED || ending == Ending.REFUTED ? Prospects.NONE : prospects(open),
        request.quota().open() < Integer.MAX_VALUE ? routes(open) : List.of());
  }

  private Crew.Member<Subproblem> hire(Frontier.Hand hand) {
    Toolkit toolkit = target.borrow();
    synchronized (workers) {
      Worker worker =
          new Worker(target, toolkit, request, ledger, supervisor, hand, workers.size());
      workers.add(worker);
      return subproblem -> {
        if (forecast.isDue(supervisor.jobs())) {
          forecast.note(supervisor.jobs(), frontier.size(), frontier.bound(), ledger.threshold());
        }
        return worker.solve(subproblem);
      };
    }
  }

  private Prospects prospects(List<Subproblem> open) {
    // Only an overflow halves a root, and a half that waits has no bound yet.
    boolean overflows =
        ledger.givenUp() == Ending.OVERFLOW
            || open.stream().anyMatch(half -> half.isRoot() && half.piece().depth() > 0);
    if (open.isEmpty() || ledger.givenUp() != null || overflows) {
      return new Prospects(
          false,
          ledger.givenUp() == Ending.PRECISION && !overflows,
          Double.NaN,
          overflows ? ledger.overflowing() : null);
    }
    boolean oneBox = request.isOneWholeCase() && !ledger.measures();
    return new Prospects(
        ledger.wasCutShort()
            || forecast.converges(supervisor.jobs(), open, frontier.bound(), ledger.threshold()),
        false,
        oneBox ? Forecast.provedShare(open) : Double.NaN,
        null);
  }

  private void report() {
    if (request.listener() != null) {
      request
          .listener()
          .progress(
              supervisor.jobs(),
              frontier.size(),
              ledger.bound(frontier.bound()),
              ledger.findings.found());
    }
  }

  private Ending ending(double bound) {
    if (ledger.isRefuted()) {
      return Ending.REFUTED;
    }
    Supervisor.Halt halt = supervisor.halt();
    Ending halted = halt == Supervisor.Halt.TIMEOUT ? Ending.TIMEOUT : Ending.CANCELLED;
    Ending givenUp = ledger.givenUp();
    if (givenUp == null && frontier.size() > 0) {
      return halt != null ? halted : Ending.SUBPROBLEM_LIMIT;
    }
    if (givenUp == null || (frontier.size() == 0 && ledger.isWithinGap(bound))) {
      return Ending.PROVED;
    }
    if (halt != null && givenUp != Ending.OVERFLOW) {
      return halted;
    }
    return supervisor.jobs() == request.quota().jobs() && frontier.size() > 0
        ? Ending.SUBPROBLEM_LIMIT
        : givenUp;
  }

  private static List<Route> routes(List<Subproblem> open) {
    open.sort((a, b) -> Double.compare(b.bound(), a.bound()));
    List<Route> routes = new ArrayList<>();
    for (Subproblem subproblem : open) {
      routes.addAll(
          subproblem.routes().isEmpty()
              ? List.of(subproblem.piece().route())
              : subproblem.routes());
    }
    return routes;
  }
}
