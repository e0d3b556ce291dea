package org.hexagondiff.search;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.hexagondiff.bound.RandomPair;
import org.hexagondiff.query.Case;
import org.hexagondiff.query.Violation;
import org.hexagondiff.runtime.RuntimeModel;
import org.hexagondiff.search.schedule.Quota;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RouteTest {
  private static final List<Route> WHOLE = Route.roots(1);

  @Test
  void openSubproblemsAreWrittenReadAndSearchedAgain() {
    Set<Class<?>> kinds = new HashSet<>();
    for (RandomPair.Family family : RandomPair.Family.values()) {
      for (long seed = 0; seed < 6; seed++) {
        RandomPair random = RandomPair.of(seed, family);
        double found = solve(random, Double.POSITIVE_INFINITY, WHOLE, true, 20).findings().found();
        List<Route> routes = new ArrayList<>(solve(random, found / 2, WHOLE, false, 5).routes());
        routes.addAll(Cover.gaps(WHOLE, routes));
        assertEquals(List.of(), Cover.gaps(WHOLE, routes));
        double bound = 0;
        for (Route route : routes) {
          assertEquals(route, Route.read(route.write()));
          route.decisions().forEach(decision -> kinds.add(decision.getClass()));
          Outcome part = solve(random, found / 2, List.of(route), false, 2);
          bound = Math.max(bound, part.bound());
        }
        assertTrue(bound >= found, family + " " + seed);
      }
    }
    assertEquals(Set.of(Decision.class.getPermittedSubclasses()), kinds);
  }

  @Test
  void aCoverNeedsBothSidesOfEveryDecision() {
    List<Route> routes = read("0 -input:1", "0 +input:1 +atom:2:7", "0 +input:1 -atom:2:7");
    assertEquals(List.of(), Cover.gaps(WHOLE, routes));
    for (Route missing : routes) {
      List<Route> others = new ArrayList<>(routes);
      others.remove(missing);
      assertEquals(List.of(missing), Cover.gaps(WHOLE, others));
    }
    assertEquals(read("1"), Cover.gaps(Route.roots(2), routes));
    assertEquals(List.of(), Cover.gaps(read("0 +input:1"), routes.subList(1, 3)));
    assertFalse(Cover.gaps(WHOLE, read("0 -input:1", "0 +input:2")).isEmpty());
    assertFalse(Cover.gaps(WHOLE, read("0 -atom:1:7", "0 +atom:1:8")).isEmpty());
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "x", "0 input:1", "0 +input", "0 +input:1:2", "0 +atom:a:1", "0  "})
  void otherTextIsRefused(String line) {
    assertThrows(IllegalArgumentException.class, () -> Route.read(line));
  }

  private static List<Route> read(String... lines) {
    return List.of(lines).stream().map(Route::read).toList();
  }

  private static Outcome solve(
      RandomPair random, double epsilon, List<Route> routes, boolean attack, int jobs) {
    Case sought = new Case(random.box(), new Violation.Distance(Violation.Metric.LINF, epsilon));
    return new Prover(random.first(), random.second(), RuntimeModel.REAL)
        .solve(
            new Request(
                null,
                List.of(sought),
                routes,
                0.05,
                new Quota(
                    System.nanoTime(), Long.MAX_VALUE, 1, jobs, jobs, Long.MAX_VALUE, () -> false),
                new Request.Techniques(attack, true, true, 0),
                null,
                Observer.NONE));
  }
}
