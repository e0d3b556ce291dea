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
  private final List<Worker> workers = new ArrayList<>();

  Run(Target target, Request request, long memoryCap) {
    this.target = target;
    this.request = request;
    ledger = new Ledger(target, request);
    frontier = new Frontier<>(memoryCap);
    supervisor = new Supervisor(request.quota(), ledger::isRefuted, this::report);
    Map<Integer, List<Route>> roots = new TreeMap<>();
    for (Route route : request.routes()) {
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
    return new Outcome(
        ending(bound),
        supervisor.jobs(),
        open.size(),
        bound,
        ledger.outputBounds(bound, open),
        ledger.findings,
        open.size() >= request.quota().open() ? routes(open) : List.of());
  }

  private Worker hire(Frontier.Hand hand) {
    Toolkit toolkit = target.borrow();
    synchronized (workers) {
      Worker worker =
          new Worker(target, toolkit, request, ledger, supervisor, hand, workers.size());
      workers.add(worker);
      return worker;
    }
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
    if (frontier.size() > 0) {
      return halt != null ? halted : Ending.SUBPROBLEM_LIMIT;
    }
    Ending givenUp = ledger.givenUp();
    if (givenUp == null || ledger.isWithinGap(bound)) {
      return Ending.PROVED;
    }
    return halt != null && givenUp != Ending.OVERFLOW ? halted : givenUp;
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
