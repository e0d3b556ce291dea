package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DivisionTest {
  private static final Options DEFAULTS = Options.defaults().withMaxSubproblems(300);
  private static final NetworkPair PAIR = Testdata.pair("mlp_relu_fp16w");
  private static final Region BOX = Testdata.region("mlp_relu_fp16w", "box");

  @Test
  void provedPartsCoverTheQuestionAndNoneCanBeMissing() {
    Result interval = PAIR.bound(BOX, Norm.LINF, 0, DEFAULTS.withMaxSubproblems(12));
    double found = interval.found().orElseThrow();
    Question question = new Question.Holds(Property.epsilon(interval.bound().orElseThrow()));
    List<Part> parts =
        new ArrayList<>(
            Division.of(PAIR, question, BOX, 2, DEFAULTS.withMaxSubproblems(2)).parts());
    assertEquals(2, parts.size());
    Part first = parts.remove(0);
    List<Part> pieces =
        Division.of(PAIR, question, BOX, 2, DEFAULTS.withPart(first).withMaxSubproblems(1)).parts();
    assertTrue(first.isCoveredBy(pieces));
    assertFalse(Part.whole(1).isCoveredBy(parts));
    assertFalse(Part.whole(1).isCoveredBy(pieces));
    parts.addAll(pieces);
    assertTrue(Part.whole(1).isCoveredBy(parts));
    double bound = 0;
    for (Part part : parts) {
      Result result = question.ask(PAIR, BOX, DEFAULTS.withPart(Part.read(part.write())));
      assertEquals(Verdict.EQUIVALENT, result.verdict());
      bound = Math.max(bound, result.bound().orElseThrow());
    }
    assertTrue(bound >= found);
  }

  @Test
  void partsThatWereCutWithoutOptimisationConvergeLikeTheWhole() {
    Question question = new Question.Holds(Property.epsilon(0.0029));
    List<Part> parts =
        Division.of(PAIR, question, BOX, 3, DEFAULTS.withOptimisation(false)).parts();
    assertEquals(3, parts.size());
    for (Part part : parts) {
      for (boolean optimises : List.of(true, false)) {
        Options options = DEFAULTS.withPart(part).withOptimisation(optimises);
        Result result = question.ask(PAIR, BOX, options.withMaxSubproblems(100));
        assertEquals(Verdict.EQUIVALENT, result.verdict(), result.toString());
      }
    }
  }

  @Test
  void aQuestionThatIsDecidedHasNoParts() {
    for (double epsilon : new double[] {1e-6, 1}) {
      Division division =
          Division.of(PAIR, new Question.Holds(Property.epsilon(epsilon)), BOX, 4, DEFAULTS);
      assertEquals(
          epsilon < 1 ? Verdict.DIFFERENT : Verdict.EQUIVALENT, division.result().verdict());
      assertEquals(List.of(), division.parts());
    }
  }

  @Test
  void partsThatDoNotFitAreRefused() {
    Options prover = DEFAULTS.withAttack(false);
    for (String line : List.of("1", "0 +input:64", "0 +input:-1", "0 +", "")) {
      assertThrows(
          InvalidInputException.class,
          () -> PAIR.verify(BOX, Property.epsilon(1e-6), prover.withPart(Part.read(List.of(line)))),
          line);
    }
    assertThrows(InvalidInputException.class, () -> Part.read(List.of()));
    assertThrows(
        InvalidInputException.class,
        () -> Division.of(PAIR, new Question.HowFar(Norm.LINF, 0.1), BOX, 2, DEFAULTS));
  }
}
