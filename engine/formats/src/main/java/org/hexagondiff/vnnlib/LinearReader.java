package org.hexagondiff.vnnlib;

import static org.hexagondiff.vnnlib.Lexer.quote;
import static org.hexagondiff.vnnlib.Lexer.refusal;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.query.Formula.Term;
import org.hexagondiff.vnnlib.Lexer.Token;

/** Evaluates arithmetic exactly. Each expression appends its terms and returns its constant. */
final class LinearReader {
  /** A constant plus collected terms. */
  record Linear(List<Term> terms, BigDecimal constant) {
    Linear negated() {
      List<Term> opposite = new ArrayList<>(terms.size());
      for (Term term : terms) {
        opposite.add(Formulas.negated(term));
      }
      return new Linear(List.copyOf(opposite), constant.negate());
    }
  }

  private final Lexer lexer;
  private final Scope scope;
  private final Budget budget;
  private final List<Term> terms = new ArrayList<>();

  LinearReader(Lexer lexer, Scope scope, Budget budget) {
    this.lexer = lexer;
    this.scope = scope;
    this.budget = budget;
  }

  /** Reads two expressions and returns the first minus the second, or the reverse. */
  Linear difference(boolean reverse, int line) throws IOException {
    terms.clear();
    BigDecimal left = expression();
    int middle = terms.size();
    BigDecimal right = expression();
    negate(reverse ? 0 : middle, reverse ? middle : terms.size(), line);
    BigDecimal constant =
        reverse ? sum(right, left.negate(), line) : sum(left, right.negate(), line);
    return new Linear(Formulas.collected(terms), constant);
  }

  private BigDecimal expression() throws IOException {
    int line = lexer.line();
    if (lexer.atNumber()) {
      return lexer.number();
    }
    if (!lexer.accept(Token.OPEN)) {
      terms.add(scope.variable());
      budget.requireRoom(terms.size(), line);
      return BigDecimal.ZERO;
    }
    String operator = lexer.word("+, - or *");
    return switch (operator) {
      case "+" -> addition(false, line);
      case "-" -> addition(true, line);
      case "*" -> product(line);
      default ->
          throw refusal(line, "the operator " + quote(operator) + " is not supported, only + - *");
    };
  }

  private BigDecimal addition(boolean subtract, int line) throws IOException {
    int start = terms.size();
    BigDecimal total = expression();
    if (subtract && lexer.accept(Token.CLOSE)) {
      negate(start, terms.size(), line);
      return total.negate();
    }
    int rest = terms.size();
    while (!lexer.accept(Token.CLOSE)) {
      BigDecimal operand = expression();
      total = sum(total, subtract ? operand.negate() : operand, line);
    }
    if (subtract) {
      negate(rest, terms.size(), line);
    }
    return total;
  }

  private BigDecimal product(int line) throws IOException {
    int start = terms.size();
    BigDecimal factor = BigDecimal.ONE;
    BigDecimal offset = BigDecimal.ONE;
    do {
      int before = terms.size();
      BigDecimal operand = expression();
      if (terms.size() == before) {
        factor = Decimals.checked(factor.multiply(operand), line);
      } else if (before == start) {
        offset = operand;
      } else {
        throw refusal(line, "a product of variables is not supported, only linear arithmetic");
      }
    } while (!lexer.accept(Token.CLOSE));
    budget.multiply(terms.size() - start, line);
    for (int i = start; i < terms.size(); i++) {
      Term term = terms.get(i);
      BigDecimal coefficient = Decimals.checked(term.coefficient().multiply(factor), line);
      budget.holdIfLong(coefficient, line);
      terms.set(i, Formulas.with(term, coefficient));
    }
    return Decimals.checked(offset.multiply(factor), line);
  }

  private void negate(int from, int to, int line) {
    budget.multiply(to - from, line);
    for (int i = from; i < to; i++) {
      terms.set(i, Formulas.negated(terms.get(i)));
    }
  }

  private static BigDecimal sum(BigDecimal a, BigDecimal b, int line) {
    return a.signum() == 0 ? b : b.signum() == 0 ? a : Decimals.checked(a.add(b), line);
  }
}
