package org.hexagondiff.vnnlib;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class QueryFuzzerTest {
  private static final List<String> SPLICES =
      List.of(
          "(",
          ")",
          "[",
          "]",
          ",",
          ";",
          "\r",
          "-",
          ".",
          "0",
          "9",
          "e300",
          "e-400",
          "(or ",
          "(* ",
          "float32",
          "X_2",
          "\0",
          "\u00ff",
          "99999999999999999999");

  @Test
  void randomQueriesKeepTheirMeaning() {
    Random random = new Random(1);
    int satisfied = 0;
    for (int n = 0; n < 2_000; n++) {
      satisfied += QueryFuzzer.keepsMeaning(new RandomQuery(random::nextInt), random);
    }
    assertTrue(satisfied > 5_000, "too few points satisfy their query: " + satisfied);
  }

  @Test
  void damagedFilesAreReadOrRefused() {
    Random random = new Random(2);
    String flat = Queries.FLAT + Queries.FLAT_BOX + "(assert (or (<= (* 3 X_0) 0.1) (> X_1 0.7)))";
    int read = 0;
    for (int n = 0; n < 5_000; n++) {
      StringBuilder text =
          new StringBuilder(n % 2 == 0 ? flat : new RandomQuery(random::nextInt).query().text());
      for (int edits = random.nextInt(2); edits >= 0; edits--) {
        int at = random.nextInt(text.length());
        text.replace(at, at + random.nextInt(3), SPLICES.get(random.nextInt(SPLICES.size())));
      }
      read += QueryFuzzer.readOrRefuse(text.toString().getBytes(ISO_8859_1)) ? 1 : 0;
    }
    assertTrue(read > 50 && read < 4_950, read + " were read");
  }
}
