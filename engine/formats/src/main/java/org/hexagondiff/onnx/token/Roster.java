package org.hexagondiff.onnx.token;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.operator.choice.Hull;
import org.hexagondiff.onnx.operator.choice.Reals;
import org.hexagondiff.onnx.operator.choice.TopK;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Value;

/**
 * The tokens that may be on an axis. At every input, exactly one is in each of its places.
 *
 * @param blocks the seats of each tensor that holds a part of the axis. Tokens that the model has
 *     added are apart from the original ones, so that those keep the shape of their partners.
 * @param length the model's own length of the axis
 */
record Roster(List<List<Seat>> blocks, int length) {
  static Roster plain(int length) {
    List<Seat> seats = new ArrayList<>();
    for (int place = 0; place < length; place++) {
      seats.add(Seat.fixed(place));
    }
    return new Roster(List.of(seats), length);
  }

  List<Seat> seats() {
    return blocks.stream().flatMap(List::stream).toList();
  }

  /** The number of seats before a block. */
  int start(int block) {
    return blocks.subList(0, block).stream().mapToInt(List::size).sum();
  }

  boolean isFixed() {
    return seats().stream().allMatch(Seat::isFixed);
  }

  boolean hasSeatsOf(Roster other) {
    return Set.copyOf(seats()).equals(Set.copyOf(other.seats()));
  }

  /** For each of these seats, its index among the given ones, or -1. */
  static int[] find(List<Seat> wanted, List<Seat> among) {
    Map<Seat, Integer> indices = new HashMap<>();
    for (int i = 0; i < among.size(); i++) {
      indices.put(among.get(i), i);
    }
    return wanted.stream().mapToInt(seat -> indices.getOrDefault(seat, -1)).toArray();
  }

  /** For each seat, 1 if it is there and else 0. It needs no order among those that are. */
  static Value presence(Reals reals, List<Seat> seats) {
    if (seats.stream().allMatch(Seat::isAlwaysThere)) {
      return numbers(seats, seat -> 1);
    }
    Value ranks = ranks(reals, seats, seat -> !seat.isAlwaysThere());
    Value early = reals.below(reals.minus(ranks, numbers(seats, Seat::to)), -0.5);
    if (seats.stream().allMatch(seat -> seat.from() == 0)) {
      return early;
    }
    Value late = reals.above(reals.minus(ranks, numbers(seats, Seat::from)), -0.5);
    return reals.above(reals.plus(early, late), 1.5);
  }

  /** For each seat its place, which for one that is not there is some place that it could have. */
  static Value places(Reals reals, List<Seat> seats) {
    requireOrder(seats);
    Value places = reals.plus(ranks(reals, seats, seat -> true), numbers(seats, Seat::shift));
    int least = seats.stream().mapToInt(seat -> seat.from() + seat.shift()).min().orElseThrow();
    int end = seats.stream().mapToInt(seat -> seat.to() + seat.shift()).max().orElseThrow();
    return reals.clipped(places, new Hull(least, end - 1));
  }

  /** For each place and seat, 1 if the seat is in that place. */
  Value occupancy(Reals reals) {
    List<Seat> seats = seats();
    requireOrder(seats);
    NodeCall call = reals.call();
    double[] wanted = call.budget.doubles((long) length * seats.size());
    for (int j = 0; j < wanted.length; j++) {
      Seat seat = seats.get(j % seats.size());
      int rank = j / seats.size() - seat.shift();
      wanted[j] = rank >= seat.from() && rank < seat.to() ? rank : -1;
    }
    int[] shape = {length, seats.size()};
    return reals.same(
        ranks(reals, seats, seat -> true), new Constant(ElementType.FLOAT64, shape, wanted));
  }

  private static void requireOrder(List<Seat> seats) {
    for (Seat seat : seats) {
      Seat.Ranking ranking = seat.ranking();
      if (ranking != null && !ranking.sorted()) {
        throw TopK.unsorted();
      }
    }
  }

  /** The ranks of the chosen seats, and 0 for the others. */
  private static Value ranks(Reals reals, List<Seat> seats, Predicate<Seat> chosen) {
    NodeCall call = reals.call();
    Value sum = numbers(seats, seat -> 0);
    for (Seat.Ranking ranking :
        seats.stream().map(Seat::ranking).filter(Objects::nonNull).distinct().toList()) {
      int[] members =
          seats.stream()
              .mapToInt(
                  seat -> ranking.equals(seat.ranking()) && chosen.test(seat) ? seat.member() : -1)
              .toArray();
      int picked = call.graph.select(call.name, ranking.tensor(), members);
      sum = reals.plus(sum, reals.tensor(picked, members.length));
    }
    return sum;
  }

  private static Constant numbers(List<Seat> seats, ToDoubleFunction<Seat> number) {
    double[] values = seats.stream().mapToDouble(number).toArray();
    return new Constant(ElementType.FLOAT64, new int[] {values.length}, values);
  }
}
