package org.hexagondiff.onnx.token;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.hexagondiff.lowering.Hull;
import org.hexagondiff.lowering.Reals;
import org.hexagondiff.onnx.operator.choice.TopK;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Value;

/**
 * The tokens that may be on an axis. At every input, exactly one is in each of its places.
 *
 * @param blocks the candidates of each tensor that holds a part of the axis. Tokens that the model
 *     has added are apart from the original ones, so that those keep the shape of their partners.
 * @param length the model's own length of the axis
 */
record TokenAxis(List<List<Candidate>> blocks, int length) {
  static TokenAxis plain(int length) {
    List<Candidate> candidates = new ArrayList<>();
    for (int place = 0; place < length; place++) {
      candidates.add(Candidate.fixed(place));
    }
    return new TokenAxis(List.of(candidates), length);
  }

  List<Candidate> candidates() {
    return blocks.stream().flatMap(List::stream).toList();
  }

  /** The number of candidates before a block. */
  int start(int block) {
    return blocks.subList(0, block).stream().mapToInt(List::size).sum();
  }

  boolean isFixed() {
    return candidates().stream().allMatch(Candidate::isFixed);
  }

  boolean hasCandidatesOf(TokenAxis other) {
    return Set.copyOf(candidates()).equals(Set.copyOf(other.candidates()));
  }

  /** For each of these candidates, its index among the given ones, or -1. */
  static int[] find(List<Candidate> wanted, List<Candidate> among) {
    Map<Candidate, Integer> indices = new HashMap<>();
    for (int i = 0; i < among.size(); i++) {
      indices.put(among.get(i), i);
    }
    return wanted.stream().mapToInt(candidate -> indices.getOrDefault(candidate, -1)).toArray();
  }

  /** For each candidate, 1 if it is there and else 0. It needs no order among those that are. */
  static Value presence(Reals reals, List<Candidate> candidates) {
    if (candidates.stream().allMatch(Candidate::isAlwaysThere)) {
      return numbers(candidates, candidate -> 1);
    }
    Value ranks = ranks(reals, candidates, candidate -> !candidate.isAlwaysThere());
    Value early = reals.below(reals.minus(ranks, numbers(candidates, Candidate::to)), -0.5);
    if (candidates.stream().allMatch(candidate -> candidate.from() == 0)) {
      return early;
    }
    Value late = reals.above(reals.minus(ranks, numbers(candidates, Candidate::from)), -0.5);
    return reals.above(reals.plus(early, late), 1.5);
  }

  /**
   * For each candidate its place, which for one that is not there is some place that it could have.
   */
  static Value places(Reals reals, List<Candidate> candidates) {
    requireOrder(candidates);
    Value places =
        reals.plus(
            ranks(reals, candidates, candidate -> true), numbers(candidates, Candidate::shift));
    int least =
        candidates.stream()
            .mapToInt(candidate -> candidate.from() + candidate.shift())
            .min()
            .orElseThrow();
    int end =
        candidates.stream()
            .mapToInt(candidate -> candidate.to() + candidate.shift())
            .max()
            .orElseThrow();
    return reals.clipped(places, new Hull(least, end - 1));
  }

  /** For each place and candidate, 1 if the candidate is in that place. */
  Value occupancy(Reals reals) {
    List<Candidate> candidates = candidates();
    requireOrder(candidates);
    double[] wanted = reals.budget.doubles((long) length * candidates.size());
    for (int j = 0; j < wanted.length; j++) {
      Candidate candidate = candidates.get(j % candidates.size());
      int rank = j / candidates.size() - candidate.shift();
      wanted[j] = rank >= candidate.from() && rank < candidate.to() ? rank : -1;
    }
    int[] shape = {length, candidates.size()};
    return reals.same(
        ranks(reals, candidates, candidate -> true),
        new Constant(ElementType.FLOAT64, shape, wanted));
  }

  private static void requireOrder(List<Candidate> candidates) {
    for (Candidate candidate : candidates) {
      Candidate.Ranking ranking = candidate.ranking();
      if (ranking != null && !ranking.sorted()) {
        throw TopK.unsorted();
      }
    }
  }

  /** The ranks of the chosen candidates, and 0 for the others. */
  private static Value ranks(Reals reals, List<Candidate> candidates, Predicate<Candidate> chosen) {
    Value sum = numbers(candidates, candidate -> 0);
    for (Candidate.Ranking ranking :
        candidates.stream().map(Candidate::ranking).filter(Objects::nonNull).distinct().toList()) {
      int[] members =
          candidates.stream()
              .mapToInt(
                  candidate ->
                      ranking.equals(candidate.ranking()) && chosen.test(candidate)
                          ? candidate.member()
                          : -1)
              .toArray();
      int picked = reals.graph.select(reals.name, ranking.tensor(), members);
      sum = reals.plus(sum, reals.tensor(picked, members.length));
    }
    return sum;
  }

  private static Constant numbers(List<Candidate> candidates, ToDoubleFunction<Candidate> number) {
    double[] values = candidates.stream().mapToDouble(number).toArray();
    return new Constant(ElementType.FLOAT64, new int[] {values.length}, values);
  }
}
