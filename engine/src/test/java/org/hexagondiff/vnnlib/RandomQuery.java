package org.hexagondiff.vnnlib;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * Writes a two-network query together with its meaning, which owes nothing to the reader. Every
 * number is a small multiple of a half, so doubles evaluate it exactly and ties are common.
 */
final class RandomQuery {
  record Bool(String text, Predicate<double[][]> meaning) {}

  private record Arith(String text, ToDoubleFunction<double[][]> meaning) {}

  private static final List<String> COMPARISONS = List.of("<=", ">=", "<", ">", "==", "!=");

  private final IntUnaryOperator below;

  /** {@code below} picks a number from 0 up to, but not, its argument. */
  RandomQuery(IntUnaryOperator below) {
    this.below = below;
  }

  Bool query() {
    StringBuilder text = new StringBuilder(Queries.PAIR + Queries.PAIR_BOX);
    Predicate<double[][]> meaning = p -> Math.abs(p[0][0]) <= 1 && Math.abs(p[0][1]) <= 1;
    for (int n = pick(3); n >= 0; n--) {
      Bool assertion = bool(3);
      text.append("(assert ").append(assertion.text()).append(")\n");
      meaning = meaning.and(assertion.meaning());
    }
    return new Bool(text + Queries.TIES, meaning);
  }

  private int pick(int count) {
    return below.applyAsInt(count);
  }

  private Bool bool(int depth) {
    if (depth == 0 || pick(4) == 0) {
      return comparison();
    }
    List<Bool> parts = new ArrayList<>();
    for (int n = pick(3); n >= 0; n--) {
      parts.add(bool(depth - 1));
    }
    String operands = parts.stream().map(Bool::text).collect(Collectors.joining(" "));
    return pick(5) < 2
        ? new Bool("(and " + operands + ")", p -> parts.stream().allMatch(b -> b.meaning().test(p)))
        : new Bool("(or " + operands + ")", p -> parts.stream().anyMatch(b -> b.meaning().test(p)));
  }

  private Bool comparison() {
    boolean bound = pick(2) == 0;
    Arith left = bound ? variable(0) : arith(2);
    Arith right = bound ? number() : arith(1);
    String operator = COMPARISONS.get(pick(COMPARISONS.size()));
    return new Bool(
        "(" + operator + " " + left.text() + " " + right.text() + ")",
        p -> {
          double gap = left.meaning().applyAsDouble(p) - right.meaning().applyAsDouble(p);
          return switch (operator) {
            case "<=" -> gap <= 0;
            case ">=" -> gap >= 0;
            case "<" -> gap < 0;
            case ">" -> gap > 0;
            case "==" -> gap == 0;
            default -> gap != 0;
          };
        });
  }

  private Arith arith(int depth) {
    if (depth == 0 || pick(2) == 0) {
      return pick(4) == 0 ? number() : variable(pick(3));
    }
    Arith a = arith(depth - 1);
    int kind = pick(5);
    if (kind == 0) {
      return new Arith("(- " + a.text() + ")", p -> -a.meaning().applyAsDouble(p));
    }
    return switch (kind) {
      case 1 -> binary('+', a, arith(depth - 1));
      case 2 -> binary('-', a, arith(depth - 1));
      case 3 -> binary('*', a, number());
      default -> binary('*', number(), a);
    };
  }

  private static Arith binary(char operator, Arith a, Arith b) {
    return new Arith(
        "(" + operator + " " + a.text() + " " + b.text() + ")",
        p -> {
          double x = a.meaning().applyAsDouble(p);
          double y = b.meaning().applyAsDouble(p);
          return operator == '+' ? x + y : operator == '-' ? x - y : x * y;
        });
  }

  private Arith number() {
    int halves = pick(7) - 3;
    return new Arith(pick(2) == 0 ? "" + halves / 2.0 : 5 * halves + "e-1", p -> halves / 2.0);
  }

  private Arith variable(int tensor) {
    int i = pick(2);
    String prefix = tensor == 0 ? (pick(2) == 0 ? "A[" : "B[0,") : tensor == 1 ? "F[" : "G[";
    return new Arith(prefix + i + "]", p -> p[tensor][i]);
  }
}
