package org.hexagondiff.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.hexagondiff.search.Outcome.Ending;
import org.hexagondiff.search.attack.Findings;
import org.hexagondiff.search.schedule.Frontier;
import org.hexagondiff.search.schedule.Supervisor;
import org.hexagondiff.search.schedule.WorkerPool;

/** One branch-and-bound search: it puts the roots on a frontier, and sums up what the pool did. */
final class SearchRun {
  private final Target target;
  private final Request request;
  private final SearchState state;
  private final Frontier<Subproblem> frontier;
  private final Supervisor supervisor;
  private final Forecast forecast = new Forecast();
  private final List<Worker> workers = new ArrayList<>();

  SearchRun(Target target, Request request, Findings findings) {
    this.target = target;
    this.request = request;
    state = new SearchState(target, request, findings);
    request.observer().began(target, state);
    frontier = new Frontier<>(request.quota().bytes());
    supervisor = new Supervisor(request.quota(), findings::isRefuted, this::report);
    Map<Integer, List<Route>> roots = new TreeMap<>();
    for (Route route : request.routes()) {
      Resumer.require(route.root() >= 0 && route.root() < request.cases().size());
      roots.computeIfAbsent(route.root(), root -> new ArrayList<>()).add(route);
    }
    for (Map.Entry<Integer, List<Route>> root : roots.entrySet()) {
      Piece whole = Piece.whole(root.getKey(), request.cases().get(root.getKey()));
      frontier.add(Resumer.root(whole, root.getValue()));
    }
    state.addRoots(roots.size());
  }

  Outcome execute() {
    new WorkerPool<>(frontier, supervisor, this::newWorker).run();
    List<Subproblem> open = frontier.remaining();
    if (!open.isEmpty() || state.givenUp() != null) {
      workers.forEach(Worker::settle);
    }
    for (Worker worker : workers) {
      worker.leave();
    }
    double bound = state.bound(frontier.bound());
    Ending ending = ending(bound);
    return new Outcome(
        ending,
        supervisor.jobs(),
        open.size(),
        bound,
        state.outputBounds(bound, open),
        state.findings,
        ending == Ending.PROVED || ending == Ending.REFUTED ? Prospects.NONE : prospects(open),
        request.quota().open() < Integer.MAX_VALUE ? routes(open) : List.of());
  }

  private WorkerPool.Worker<Subproblem> newWorker(Frontier.Hand hand) {
    WorkerMemory memory = target.borrow();
    synchronized (workers) {
      Worker worker = new Worker(target, memory, request, state, supervisor, hand, workers.size());
      workers.add(worker);
      return subproblem -> {
        if (forecast.isDue(supervisor.jobs())) {
          forecast.note(supervisor.jobs(), frontier.size(), frontier.bound(), state.threshold());
        }
        return worker.solve(subproblem);
      };
    }
  }

  private Prospects prospects(List<Subproblem> open) {
    // Only an overflow halves a root, and a half that waits has no bound yet.
    boolean overflows =
        state.givenUp() == Ending.OVERFLOW
            || open.stream().anyMatch(half -> half.isRoot() && half.piece().depth() > 0);
    if (open.isEmpty() || state.givenUp() != null || overflows) {
      return new Prospects(
          false,
          state.givenUp() == Ending.PRECISION && !overflows,
          Double.NaN,
          overflows ? state.overflowing : null);
    }
    boolean oneBox = request.isOneWholeCase() && !state.measures();
    return new Prospects(
        state.cutShort
            || forecast.converges(supervisor.jobs(), open, frontier.bound(), state.threshold()),
        false,
        oneBox ? Forecast.provedShare(open) : Double.NaN,
        null);
  }

  private void report(long jobs) {
    request.report(jobs, frontier.size(), state.bound(frontier.bound()), state.findings.found());
  }

  private Ending ending(double bound) {
    if (state.findings.isRefuted()) {
      return Ending.REFUTED;
    }
    Supervisor.Halt halt = supervisor.halt();
    Ending givenUp = state.givenUp();
    if (givenUp == null && frontier.size() > 0) {
      return Ending.after(halt);
    }
    if (givenUp == null || (frontier.size() == 0 && state.isWithinGap(bound))) {
      return Ending.PROVED;
    }
    if (halt != null && givenUp != Ending.OVERFLOW) {
      return Ending.after(halt);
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
