package org.hexagondiff.search.property;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.rows.Objective;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.query.Formula;
import org.hexagondiff.query.Violation;

/**
 * A query's formula. Its goal keeps its shape, and each atom is bounded with the atoms that are
 * asserted beside it as its sides.
 */
record FormulaCriterion(Violation.Satisfies sought) implements Criterion {
  private static final BigDecimal LARGEST = new BigDecimal("1e100");
  private static final BigDecimal SMALLEST = new BigDecimal("1e-100");

  @Override
  public Goal goal(Pair pair, double[] centre, Root root) {
    Goal.Builder builder = new Goal.Builder();
    return builder.build(condition(pair, builder, sought.formula(), List.of()));
  }

  @Override
  public AttackGoal attackGoal(Graph first) {
    return new FormulaGoal(sought.formula());
  }

  @Override
  public boolean canBeSwept() {
    return false;
  }

  private static Condition condition(
      Pair pair, Goal.Builder builder, Formula formula, List<Form> context) {
    List<Condition> parts = new ArrayList<>();
    if (formula instanceof Formula.Any any) {
      for (Formula part : any.parts()) {
        parts.add(condition(pair, builder, part, context));
      }
      return builder.any(parts);
    }
    List<Form> atoms = new ArrayList<>();
    List<Formula.Any> choices = new ArrayList<>();
    if (!flatten(pair, formula, atoms, choices)) {
      return builder.any(List.of());
    }
    for (Form atom : atoms) {
      parts.add(builder.atom(new Objective(atom, sides(atoms, atom, context), 0)));
    }
    List<Form> inner = choices.isEmpty() ? context : sides(atoms, new Form(0, 0), context);
    for (Formula.Any choice : choices) {
      parts.add(condition(pair, builder, choice, inner));
    }
    if (parts.isEmpty()) {
      return builder.atom(new Objective(new Form(0, 1), context, 0));
    }
    return parts.size() == 1 ? parts.get(0) : builder.all(parts);
  }

  private static List<Form> sides(List<Form> atoms, Form except, List<Form> context) {
    List<Form> sides = new ArrayList<>();
    for (List<Form> source : List.of(atoms, context)) {
      for (int k = 0; k < source.size() && sides.size() < Objective.MAX_SIDES; k++) {
        if (!source.get(k).equals(except)) {
          sides.add(source.get(k));
        }
      }
    }
    return sides;
  }

  /** Collects a conjunction's parts, and returns false if one of them can never hold. */
  private static boolean flatten(
      Pair pair, Formula formula, List<Form> atoms, List<Formula.Any> choices) {
    if (formula instanceof Formula.Atom atom) {
      return add(pair, atom, atoms);
    }
    if (formula instanceof Formula.Any any) {
      choices.add(any);
      return true;
    }
    for (Formula part : formula.parts()) {
      if (!flatten(pair, part, atoms, choices)) {
        return false;
      }
    }
    return true;
  }

  /** Terms on an output that both networks share cancel exactly, which may settle the atom. */
  private static boolean add(Pair pair, Formula.Atom atom, List<Form> atoms) {
    Map<Long, BigDecimal> terms = new LinkedHashMap<>();
    for (Formula.Term term : atom.terms()) {
      long key = (long) tensor(pair, term.source()) << Integer.SIZE | term.index();
      BigDecimal sum = terms.getOrDefault(key, BigDecimal.ZERO).add(term.coefficient());
      if (sum.signum() == 0) {
        terms.remove(key);
      } else {
        terms.put(key, sum);
      }
    }
    if (terms.isEmpty()) {
      return atom.constant().signum() > 0 || (atom.constant().signum() == 0 && !atom.strict());
    }
    // Rounding the constant up, or leaving an atom out, only lets more inputs count as violations.
    double constant =
        atom.constant().signum() == 0 ? 0 : Math.nextUp(atom.constant().doubleValue());
    Form form = new Form(terms.size(), constant);
    for (Map.Entry<Long, BigDecimal> term : terms.entrySet()) {
      BigDecimal size = term.getValue().abs();
      if (size.compareTo(SMALLEST) < 0 || size.compareTo(LARGEST) > 0) {
        return true;
      }
      form.plus(
          term.getValue().doubleValue(),
          (int) (term.getKey() >> Integer.SIZE),
          term.getKey().intValue());
    }
    if (constant < Double.POSITIVE_INFINITY) {
      atoms.add(form);
    }
    return true;
  }

  private static int tensor(Pair pair, Formula.Source source) {
    return switch (source) {
      case INPUT -> 0;
      case FIRST -> pair.first().output();
      case SECOND -> pair.second().output();
    };
  }
}
