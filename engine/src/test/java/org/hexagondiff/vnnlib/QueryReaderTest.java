package org.hexagondiff.vnnlib;

import static org.hexagondiff.vnnlib.Queries.FLAT;
import static org.hexagondiff.vnnlib.Queries.FLAT_BOX;
import static org.hexagondiff.vnnlib.Queries.PAIR;
import static org.hexagondiff.vnnlib.Queries.PAIR_BOX;
import static org.hexagondiff.vnnlib.Queries.TIES;
import static org.hexagondiff.vnnlib.Queries.read;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.List;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.query.Box;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryReaderTest {
  private static final String ONE = FLAT + FLAT_BOX;
  private static final String TWO = PAIR + PAIR_BOX + TIES;

  @Test
  void limitsAreRoundedOutwardForProofsAndInwardForCounterexamples() {
    Box box =
        read(ONE + "(assert (and (<= 0.1 X_0) (< X_0 0.5) (<= (* (- 3) X_1) (- 1))))")
            .boxes()
            .get(0);
    // The double 0.1 is above a tenth, and the double 1.0 / 3 is below a third.
    assertArrayEquals(new double[] {Math.nextDown(0.1), 1.0 / 3}, box.lower());
    assertArrayEquals(new double[] {0.1, Math.nextUp(1.0 / 3)}, box.innerLower());
    assertArrayEquals(new double[] {0.5, 1}, box.upper());
    assertArrayEquals(new double[] {Math.nextDown(0.5), 1}, box.innerUpper());
  }

  @Test
  void aFloat32ProofCoversTheRoundedLimits() {
    Box box = read(TWO.replace("real", "float32") + "(assert (<= A[0] 0.1))").boxes().get(0);
    assertEquals(0.1f, box.upper()[0]);
    assertEquals(Math.nextDown(0.1), box.innerUpper()[0]);
  }

  @Test
  void branchesNarrowTheOuterBoxAndShareARepeatedOne() {
    Query query =
        read(
            ONE
                + "(assert (or (and (>= X_0 0.5) (<= X_1 7) (>= Y_0 0)) (and (<= X_0 0) (>= Y_0 1))"
                + " (and (>= X_0 0.5) (>= Y_1 0))))");
    assertEquals(2, query.cases().size());
    assertArrayEquals(new double[] {0.5, -1}, query.boxes().get(0).lower());
    assertArrayEquals(new double[] {1, 1}, query.boxes().get(0).upper());
    assertArrayEquals(new double[] {0, 1}, query.boxes().get(1).upper());
    assertNull(query.notRegion());
    assertTrue(query.beyondBoxes());
    assertFalse(read(ONE).beyondBoxes());
  }

  @Test
  void anAndOfOrsIsNotMultipliedOut() {
    Query query = read(ONE + "(assert (or (<= Y_0 0) (<= Y_1 0)))".repeat(500));
    assertEquals(1, query.cases().size());
    assertEquals(500, Queries.formula(query.cases().get(0)).parts().size());
  }

  @Test
  void nestingToTheLimitIsFlattened() {
    int levels = Limits.NESTING / 2 - 1;
    String nested = "(or (<= Y_0 0) (and ".repeat(levels) + "(<= Y_1 0)" + "))".repeat(levels);
    Query query = read(ONE + "(assert " + nested + ")");
    assertEquals(levels + 1, Queries.formula(query.cases().get(0)).parts().size());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(and (> G[0] (+ F[0] 0.05)) (< G[0] (- F[0] 0.05)))",
        "(or (and (> F[0] 1) (<= (* 2 F[0]) 2)) (> (+ A[0] A[1]) 2))",
        "(> A[0] 1)",
        "(< A[0] B[0,0])",
        "(or (> A[0] 2) (< A[1] -2))"
      })
  void warnsOfAVacuousQuery(String formula) {
    Query query = read(TWO + "(assert " + formula + ")");
    assertEquals(List.of(), query.cases());
    assertTrue(query.warnings().get(0).startsWith("line 6: the query is vacuous"));
  }

  @Test
  void warnsOfAPropertyThatIsNotNegated() {
    assertTrue(read(TWO + "(assert (<= G[0] (+ F[0] 0.05)))").warnings().get(0).contains("agree"));
    assertEquals(List.of(), read(TWO + "(assert (> G[0] (+ F[0] 0.05)))").warnings());
  }

  static List<Arguments> refusals() {
    String hidden = "(declare-hidden H real [2] \"h\") (declare-output G";
    return List.of(
        arguments("", "no input is declared"),
        arguments(FLAT + "(assert (<= X_0 1))", "line 1: the input X_0 is unbounded"),
        arguments(ONE + "(assert (<= Y_2 1))", "line 5: 'Y_2' is not declared"),
        arguments(ONE + "(assert (not (<= Y_0 1)))", "line 5: 'not' is not a supported"),
        arguments(ONE + "(assert (<= (/ Y_0 2) 1))", "line 5: the operator '/'"),
        arguments(ONE + "(assert (<= (* Y_0 X_0) 1))", "line 5: a product of variables"),
        arguments(ONE + "(assert (Y_0 <= 1))", "line 5: 'Y_0' is not a supported operator"),
        arguments(ONE + "(assert (<= Y_0 0,5))", "line 5: expected ')'"),
        arguments(ONE + "(assert (<= Y_0 \u22121))", "line 5: a character outside ASCII"),
        arguments(ONE + "(assert (or\n(<= Y_0 1)", "line 5: the file ends"),
        arguments(ONE + "(asse", "line 5: the file ends"),
        arguments(ONE + "(declare-const X_3 Real)", "line 1: X_3 is declared but not X_2"),
        arguments(PAIR + PAIR_BOX, "line 3: untied inputs"),
        arguments(PAIR + "(assert (or (== A[0] B[0,0]) (> F[0] 0)))", "line 3: untied inputs"),
        arguments(TWO.replace("(= B", "(<= B"), "line 3: untied inputs"),
        arguments(TWO + "(assert (> F[2] 0))", "line 6: 'F' has the shape [2]"),
        arguments(TWO + "(assert (> B[0] 0))", "line 6: 'B' has the shape [1, 2]"),
        arguments(PAIR + "(declare-network h)", "line 4: a third network"),
        arguments(TWO.replace("(declare-output G", hidden), "line 3: hidden nodes"),
        arguments(TWO.replace("real", "int32"), "line 2: the type 'int32'"),
        arguments(TWO.replace("G real", "G float32"), "line 3: the types real and float32"),
        arguments(TWO.replace("2.0", "2.1"), "line 1: the version '<2.1>'"),
        arguments(TWO.replace("output G", "output ../G"), "line 3: '../G' is not a name"),
        arguments(TWO.replace("[1, 2]", "[99999, 99999]"), "line 3: 'B' is past the limit"),
        arguments(ONE + "(assert (<= Y_0 1e999999999999))", "line 5: a number, written or"),
        arguments(ONE + "(assert " + "(or ".repeat(Limits.NESTING), "line 5: nested deeper"),
        arguments(ONE + "(" + "x".repeat(Limits.WORD_LENGTH + 1), "line 5: a name or number"),
        arguments(
            ONE + "(assert (<= 0 (+" + " Y_0".repeat(Limits.TERMS), "line 5: the assertions are"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("refusals")
  void refusesWithTheLineAndTheCause(String text, String start) {
    for (String newline : List.of("\n", "\r\n", "\r")) {
      String saved = text.replace("\n", newline);
      String message = assertThrows(Refusal.class, () -> read(saved)).getMessage();
      assertTrue(message.startsWith(start), message);
    }
  }
}
