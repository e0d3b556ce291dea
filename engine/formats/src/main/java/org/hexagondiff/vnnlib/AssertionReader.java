package org.hexagondiff.vnnlib;

import static org.hexagondiff.vnnlib.Lexer.quote;
import static org.hexagondiff.vnnlib.Lexer.refusal;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.query.Formula;
import org.hexagondiff.query.Formula.Term;
import org.hexagondiff.vnnlib.Lexer.Token;
import org.hexagondiff.vnnlib.LinearReader.Linear;

/** Reads the operands of {@code assert} into a list of conjuncts. */
final class AssertionReader {
  private final Lexer lexer;
  private final Ties ties;
  private final Budget budget = new Budget();
  private final LinearReader arithmetic;
  private final List<Assertion> assertions = new ArrayList<>();

  AssertionReader(Lexer lexer, Scope scope, Ties ties) {
    this.lexer = lexer;
    this.ties = ties;
    this.arithmetic = new LinearReader(lexer, scope, budget);
  }

  List<Assertion> assertions() {
    return assertions;
  }

  /** Reads a formula that must hold whatever else does. */
  void read() throws IOException {
    int line = lexer.line();
    String operator = operator();
    if (operator.equals("and")) {
      do {
        read();
      } while (!lexer.accept(Token.CLOSE));
      return;
    }
    Formula formula = Formulas.flattened(operands(operator, true, line));
    if (Formulas.isFalse(formula)) {
      budget.hold(1, line);
    }
    for (Formula conjunct : Formulas.conjuncts(formula)) {
      assertions.add(new Assertion(conjunct, line));
    }
  }

  private String operator() throws IOException {
    lexer.expect(Token.OPEN);
    return lexer.word("'and', 'or' or a comparison");
  }

  private Formula operands(String operator, boolean unconditional, int line) throws IOException {
    boolean conjunction = operator.equals("and");
    if (!conjunction && !operator.equals("or")) {
      return comparison(operator, unconditional, line);
    }
    budget.hold(1, line);
    List<Formula> parts = new ArrayList<>();
    do {
      int at = lexer.line();
      Formula part = operands(operator(), false, at);
      if (Formulas.isTrue(part) || Formulas.isFalse(part)) {
        budget.hold(1, at);
      }
      parts.add(part);
    } while (!lexer.accept(Token.CLOSE));
    return Formulas.joined(conjunction, parts);
  }

  private Formula comparison(String operator, boolean unconditional, int line) throws IOException {
    Formula formula =
        switch (operator) {
          case ">=" -> atom(arithmetic.difference(false, line), false, unconditional, line);
          case "<=" -> atom(arithmetic.difference(true, line), false, unconditional, line);
          case ">" -> atom(arithmetic.difference(false, line), true, unconditional, line);
          case "<" -> atom(arithmetic.difference(true, line), true, unconditional, line);
          case "==", "=" -> Formulas.all(bothWays(false, unconditional, line));
          case "!=" -> Formulas.any(bothWays(true, false, line));
          default ->
              throw refusal(
                  line,
                  quote(operator)
                      + " is not a supported operator; a formula starts with one of"
                      + " and, or, <, <=, >, >=, == or !=, before its operands");
        };
    if (!lexer.accept(Token.CLOSE)) {
      throw lexer.expected("')' after the two sides of " + quote(operator));
    }
    return formula;
  }

  private List<Formula> bothWays(boolean strict, boolean unconditional, int line)
      throws IOException {
    Linear difference = arithmetic.difference(false, line);
    return List.of(
        atom(difference, strict, unconditional, line),
        atom(difference.negated(), strict, unconditional, line));
  }

  private Formula atom(Linear linear, boolean strict, boolean unconditional, int line) {
    if (unconditional && linear.constant().signum() == 0) {
      ties.note(linear.terms());
    }
    List<Term> terms = Ties.merged(linear.terms());
    budget.hold(terms.size(), line);
    budget.holdIfLong(linear.constant(), line);
    for (int i = 0; i < terms.size(); i++) {
      budget.holdIfLong(Decimals.checked(terms.get(i).coefficient(), line), line);
    }
    return Formulas.atom(terms, linear.constant(), strict);
  }
}
