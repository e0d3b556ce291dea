package org.hexagondiff.vnnlib;

import java.util.Arrays;
import java.util.Random;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.query.Box;
import org.hexagondiff.query.Case;
import org.hexagondiff.query.Formula;

/** A Jazzer target. The bytes are read as a file, and also steer a query of known meaning. */
public final class QueryFuzzer {
  private static final int POINTS = 40;

  private QueryFuzzer() {}

  public static void fuzzerTestOneInput(byte[] bytes) {
    readOrRefuse(bytes);
    int[] next = {0};
    keepsMeaning(
        new RandomQuery(count -> next[0] < bytes.length ? (bytes[next[0]++] & 0xFF) % count : 0),
        new Random(Arrays.hashCode(bytes)));
  }

  /** Returns whether the bytes were read. Anything but a sane query or one line of text throws. */
  static boolean readOrRefuse(byte[] bytes) {
    Query query;
    try {
      query = Queries.read(bytes);
    } catch (Refusal e) {
      require(e.getMessage().chars().allMatch(c -> c >= ' ' && c <= '~'), e.getMessage());
      return false;
    }
    require(!query.cases().isEmpty() || !query.warnings().isEmpty(), "silently vacuous");
    require(!query.boxes().isEmpty() || query.notRegion() != null, "a region with no box");
    Signature network = query.networks().get(0);
    for (Box box : query.boxes()) {
      require(box.size() == network.input().size(), "a box of the wrong size");
      for (int i = 0; i < box.size(); i++) {
        require(Double.isFinite(box.lower()[i]) && Double.isFinite(box.upper()[i]), "unbounded");
        require(box.lower()[i] <= box.upper()[i], "an empty box");
        require(box.lower()[i] <= box.innerLower()[i], "an inner limit outside");
        require(box.upper()[i] >= box.innerUpper()[i], "an inner limit outside");
      }
    }
    for (Case c : query.cases()) {
      checkTerms(Queries.formula(c), network);
    }
    return true;
  }

  private static void checkTerms(Formula formula, Signature network) {
    if (!(formula instanceof Formula.Atom atom)) {
      formula.parts().forEach(part -> checkTerms(part, network));
      return;
    }
    long distinct = atom.terms().stream().map(t -> t.source() + " " + t.index()).distinct().count();
    require(distinct > 0 && distinct == atom.terms().size(), "no variable, or one twice");
    for (Formula.Term term : atom.terms()) {
      boolean input = term.source() == Formula.Source.INPUT;
      int size = (input ? network.input() : network.output()).size();
      require(term.index() >= 0 && term.index() < size, "an index out of range");
      require(term.coefficient().signum() != 0, "a zero coefficient");
    }
  }

  /** Returns how many of the points tried satisfy the query. */
  static int keepsMeaning(RandomQuery generator, Random random) {
    RandomQuery.Bool written = generator.query();
    Query query = Queries.read(written.text());
    int satisfied = 0;
    for (int n = 0; n < POINTS; n++) {
      double[][] point = new double[3][2];
      for (double[] tensor : point) {
        Arrays.setAll(tensor, i -> (random.nextInt(11) - 5) / 4.0);
      }
      boolean truth = written.meaning().test(point);
      boolean covered =
          Queries.accepts(query, false, point)
              && query.boxes().stream()
                  .anyMatch(b -> Queries.within(b.lower(), b.upper(), point[0]));
      if (Queries.accepts(query, true, point) != truth || (truth && !covered)) {
        throw new AssertionError(written.text() + " misread at " + Arrays.deepToString(point));
      }
      satisfied += truth ? 1 : 0;
    }
    return satisfied;
  }

  private static void require(boolean condition, String fault) {
    if (!condition) {
      throw new AssertionError(fault);
    }
  }
}
