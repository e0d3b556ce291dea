package org.hexagondiff;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.hexagondiff.search.Cover;
import org.hexagondiff.search.Route;

/**
 * One question cut into parts of similar difficulty, which can be proved anywhere with {@link
 * Options#withPart}. Together they cover the question, even what was proved while cutting it.
 *
 * @param result what the search established before it was cut
 * @param parts none if nothing was left open, and fewer than were asked for if a limit came first
 */
public record Division(Result result, List<Part> parts) {
  private static final int MOST_PARTS = 10_000;

  /**
   * What proofs of all the parts leave to be said about the whole question. It is no verdict.
   *
   * @param notes as in {@link Result#notes}
   * @param vacuous as in {@link Result#vacuous}, which no single part can tell
   */
  public record Caveats(List<String> notes, boolean vacuous) {
    /** Examines a question about a region. */
    public static Caveats of(NetworkPair pair, Question question, Region region, Options options) {
      return of(question.ask(pair, region, options.withPart(new Part(List.of()))));
    }

    /** The same for a VNN-LIB file. */
    public static Caveats of(
        NetworkPair pair, Question question, Specification file, Options options) {
      return of(question.ask(pair, file, options.withPart(new Part(List.of()))));
    }

    private static Caveats of(Result onNothing) {
      return new Caveats(onNothing.notes(), onNothing.vacuous());
    }
  }

  /**
   * Cuts a question about a region, or the options' part of it.
   *
   * @throws InvalidInputException if the count is not from 1 to 10,000, or the question is no
   *     property
   */
  public static Division of(
      NetworkPair pair, Question question, Region region, int count, Options options) {
    Part whole = Part.whole(region.boxCount());
    return of(whole, count, options, limited -> question.ask(pair, region, limited));
  }

  /** The same for a VNN-LIB file. */
  public static Division of(
      NetworkPair pair, Question question, Specification file, int count, Options options) {
    Part whole = Part.whole(pair, question, file);
    return of(whole, count, options, limited -> question.ask(pair, file, limited));
  }

  private static Division of(
      Part whole, int count, Options options, Function<Options, Result> search) {
    if (count < 1 || count > MOST_PARTS) {
      throw new InvalidInputException("the number of parts must be from 1 to " + MOST_PARTS);
    }
    Part divided = options.part == null ? whole : options.part;
    int open = count + divided.routes.size() - 1;
    Result result = search.apply(options.withPart(divided).untilOpen(open));
    if (result.verdict() != Verdict.UNKNOWN || result.open.isEmpty()) {
      return new Division(result, List.of());
    }
    int made = Math.min(count, result.open.size());
    List<Route> routes = new ArrayList<>(result.open);
    routes.addAll(Cover.gaps(divided.routes, result.open));
    return new Division(result, deal(routes, made));
  }

  /** Deals routes to and fro, so that no part always gets the worst of a round. */
  private static List<Part> deal(List<Route> routes, int count) {
    List<List<Route>> hands = new ArrayList<>();
    for (int k = 0; k < routes.size(); k++) {
      if (k < count) {
        hands.add(new ArrayList<>());
      }
      hands.get(k / count % 2 == 0 ? k % count : count - 1 - k % count).add(routes.get(k));
    }
    return hands.stream().map(Part::new).toList();
  }
}
