package org.hexagondiff.app.ask;

import static org.junit.jupiter.api.Assertions.assertEquals;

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
  void pythonCallUsesKeywords() {
    assertEquals(
        "pair.check(around=\"Ann's \\\"best\\\".csv\", clip=(-1, 1), top1=True, max_subproblems=9)",
        PythonCall.spell("check", FLAGS));
  }
}
