package org.hexagondiff.diff;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds each step's partner, from the inputs on. Steps that agree are paired first. Past a change,
 * the likeliest partner is taken and the walk goes on from there, so that all changes are found. A
 * poor choice can only add findings, since every pair is compared.
 */
final class Walk {
  /** The most steps that are tried as a changed step's partner, from each source of them. */
  private static final int TRIED = 16;

  /** Weights that are nearer than this are copies of each other, wherever they stand. */
  private static final double RELATED = 0.25;

  final List<StepComparison> pairs = new ArrayList<>();

  private final NormalForm second;
  private final double tolerance;
  private final Runnable checkpoint;
  private final Map<String, List<Step>> firstByName;
  private final Map<String, List<Step>> secondByName;

  /** The inputs must be partners already. {@code checkpoint} may throw to end the walk. */
  Walk(NormalForm first, NormalForm second, double tolerance, Runnable checkpoint) {
    this.second = second;
    this.tolerance = tolerance;
    this.checkpoint = checkpoint;
    firstByName = byName(first);
    secondByName = byName(second);
    pairAgreeing(first.steps);
    for (Step step : first.steps) {
      StepComparison likeliest = isOpen(step) ? likeliest(step) : null;
      if (likeliest != null) {
        accept(likeliest);
        pairAgreeing(step.readers);
      }
    }
  }

  private static Map<String, List<Step>> byName(NormalForm form) {
    Map<String, List<Step>> steps = new HashMap<>();
    for (Step step : form.steps) {
      steps.computeIfAbsent(step.kind + step.name, unused -> new ArrayList<>()).add(step);
    }
    return steps;
  }

  /** Outputs are paired as ports. */
  private static boolean isOpen(Step step) {
    return step.partner == null && step.kind != Step.Kind.OUTPUT;
  }

  void accept(StepComparison pair) {
    pair.accept();
    pairs.add(pair);
  }

  private void pairAgreeing(List<Step> start) {
    Deque<Step> waiting = new ArrayDeque<>(start);
    while (!waiting.isEmpty()) {
      Step step = waiting.remove();
      if (!isOpen(step) || !StepComparison.isSettled(step)) {
        continue;
      }
      int tried = 0;
      for (Step other : step.sources.isEmpty() ? second.steps : lastPartner(step).readers) {
        if (isOpen(other) && other.kind == step.kind && readsPartners(step, other)) {
          StepComparison pair = compare(step, other);
          if (pair.agrees()) {
            accept(pair);
            waiting.addAll(step.readers);
          }
          if (pair.agrees() || ++tried == TRIED * TRIED) {
            break;
          }
        }
      }
    }
  }

  private static Step lastPartner(Step step) {
    return Objects.requireNonNull(step.sources.get(step.sources.size() - 1).partner);
  }

  private static boolean readsPartners(Step step, Step other) {
    for (Step source : other.sources) {
      if (!step.sources.contains(source.partner)) {
        return false;
      }
    }
    return step.sources.size() == other.sources.size();
  }

  private StepComparison compare(Step step, Step other) {
    checkpoint.run();
    return new StepComparison(step, other, null, tolerance);
  }

  private @Nullable StepComparison likeliest(Step step) {
    Map<Step, Integer> near = near(step);
    Set<Step> candidates = new LinkedHashSet<>();
    addCandidates(step, near.keySet(), candidates);
    addCandidates(step, secondByName.getOrDefault(step.kind + step.name, List.of()), candidates);
    StepComparison best = null;
    double least = Double.POSITIVE_INFINITY;
    for (boolean far : new boolean[] {false, true}) {
      if (far && step.weights != null && (best == null || best.distance > RELATED)) {
        candidates.clear();
        addCandidates(step, second.steps, candidates);
      } else if (far) {
        break;
      }
      for (Step other : candidates) {
        StepComparison pair = compare(step, other);
        double cost =
            8 * pair.distance
                + (pair.settled ? pair.findings.size() : pair.findings.size() + 1)
                + (readsPartners(step, other) ? 0 : 1 + 0.25 * near.getOrDefault(other, TRIED))
                + (other.name.equals(step.name) ? 0 : 0.5);
        if (cost < least && (pair.distance <= RELATED || (!far && !isCopyOfNamesake(other)))) {
          best = pair;
          least = cost;
        }
      }
    }
    return best;
  }

  /** Whether a step of the second model has about the weights of an open one of its name. */
  private boolean isCopyOfNamesake(Step other) {
    List<Step> namesakes = firstByName.getOrDefault(other.kind + other.name, List.of());
    return namesakes.size() == 1
        && isOpen(namesakes.get(0))
        && compare(namesakes.get(0), other).distance <= RELATED;
  }

  private void addCandidates(Step step, Iterable<Step> from, Set<Step> candidates) {
    int most = candidates.size() + TRIED;
    for (Step other : from) {
      if (candidates.size() < most && isOpen(other) && other.kind == step.kind) {
        boolean named = other.name.equals(step.name);
        boolean sized = other.size() == step.size() || named || readsPartners(step, other);
        if (sized && (named || !hasOpenNamesake(other))) {
          candidates.add(other);
        }
      }
    }
  }

  /**
   * Whether a step of the second model is better kept for another. Weights speak for themselves.
   */
  private boolean hasOpenNamesake(Step other) {
    for (Step step : firstByName.getOrDefault(other.kind + other.name, List.of())) {
      if (isOpen(step) && step.weights == null) {
        return true;
      }
    }
    return false;
  }

  /**
   * The second's steps that follow the partners of a step's nearest paired ancestors, each with the
   * number of unpaired steps between. None follows a linear step that has no partner yet.
   */
  private static Map<Step, Integer> near(Step step) {
    Map<Step, Integer> found = new LinkedHashMap<>();
    Deque<Step> waiting = new ArrayDeque<>();
    Set<Step> seen = new LinkedHashSet<>();
    Deque<Step> ancestors = new ArrayDeque<>(step.sources);
    while (!ancestors.isEmpty() && seen.size() < TRIED * TRIED) {
      Step ancestor = ancestors.remove();
      if (seen.add(ancestor) && ancestor.partner != null) {
        waiting.add(ancestor.partner);
      } else if (ancestor.partner == null) {
        ancestor.sources.stream().filter(s -> !seen.contains(s)).forEach(ancestors::add);
      }
    }
    while (!waiting.isEmpty() && found.size() < TRIED * TRIED) {
      Step from = waiting.remove();
      for (Step reader : from.readers) {
        if (isOpen(reader) && !found.containsKey(reader) && !readsOpenWeights(reader)) {
          found.put(reader, found.getOrDefault(from, -1) + 1);
          waiting.add(reader);
        }
      }
    }
    return found;
  }

  private static boolean readsOpenWeights(Step step) {
    for (Step source : step.sources) {
      if (source.weights != null && source.partner == null) {
        return true;
      }
    }
    return false;
  }
}
