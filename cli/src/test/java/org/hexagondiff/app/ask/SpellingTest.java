package org.hexagondiff.app.ask;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Setting;
import org.junit.jupiter.api.Test;

class SpellingTest {
  private static final Flags FLAGS =
      new Flags()
          .add("--around", "Ann's \"best\".csv")
          .add("--clip", "-1,1")
          .add("--top-1", "")
          .add("--max-subproblems", "9");

  @Test
  void shellLineQuotesWhatItMust() {
    assertEquals(
        "hexagondiff check --around 'Ann'\\''s \"best\".csv' --clip -1,1 --top-1 --max-subproblems 9",
        ShellCommand.spell("check", FLAGS));
  }

  @Test
  void everyRemedyHasAnOption() {
    for (Setting setting : Setting.values()) {
      InvalidInputException refusal = new InvalidInputException("mend it", setting);
      String means = setting == Setting.HEAP ? "HEXAGONDIFF_OPTS=-Xmx" : "--";
      assertTrue(Failures.describe(refusal).startsWith("mend it with " + means));
    }
    InvalidInputException refusal = new InvalidInputException("hold it", Setting.FIXED_INPUT);
    assertEquals("hold it with --fix NAME=FILE", Failures.describe(refusal));
    assertEquals("hold it with fix=", Failures.describe(refusal, true));
  }

  @Test
  void pythonCallUsesKeywords() {
    assertEquals(
        "pair.check(around=\"Ann's \\\"best\\\".csv\", clip=(-1, 1), top1=True, max_subproblems=9)",
        PythonCall.spell("check", FLAGS));
  }
}
