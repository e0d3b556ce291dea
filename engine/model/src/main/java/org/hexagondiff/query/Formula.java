package org.hexagondiff.query;

import java.math.BigDecimal;
import java.util.List;

/** Linear comparisons over the input and both outputs, joined by "and" and "or". */
public sealed interface Formula {
  /** The tensor that a variable belongs to. */
  enum Source {
    INPUT,
    FIRST,
    SECOND
  }

  /** What it joins; nothing for an atom. */
  default List<Formula> parts() {
    return List.of();
  }

  /** A non-zero multiple of one element of a flattened tensor. */
  record Term(Source source, int index, BigDecimal coefficient) {}

  /** {@code constant + sum of terms > 0} if strict, else {@code >= 0}. No variable comes twice. */
  record Atom(List<Term> terms, BigDecimal constant, boolean strict) implements Formula {}

  /** True when every part is, so true when empty. */
  record All(List<Formula> parts) implements Formula {}

  /** True when some part is, so false when empty. */
  record Any(List<Formula> parts) implements Formula {}
}
