package org.hexagondiff.search.property;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.bound.rows.Objective;

/**
 * A violation as the prover sees it. An atom is refuted when its objective's bound is below the
 * run's threshold, which is epsilon for a distance and otherwise zero.
 *
 * @param fingerprint tells this numbering of atoms from others
 */
public record Goal(List<Objective> atoms, Condition condition, long fingerprint) {
  /** Numbers atoms in the order in which they are made, which must be the condition's. */
  static final class Builder {
    private final List<Objective> atoms = new ArrayList<>();
    private final Fingerprint print = new Fingerprint();

    Condition atom(Objective objective) {
      atoms.add(objective);
      print.add(objective.lead().tensors).add(objective.lead().neurons);
      return new Condition(Condition.Kind.ATOM, List.of(), atoms.size());
    }

    int size() {
      return atoms.size();
    }

    Condition any(List<Condition> parts) {
      print.add(parts.size());
      return new Condition(Condition.Kind.ANY, parts, atoms.size());
    }

    Condition all(List<Condition> parts) {
      print.add(-parts.size());
      return new Condition(Condition.Kind.ALL, parts, atoms.size());
    }

    Goal build(Condition condition) {
      return new Goal(atoms, condition, print.value());
    }
  }

  /** The violation that any one of these atoms makes. */
  public static Goal anyOf(List<Objective> objectives) {
    Builder builder = new Builder();
    List<Condition> parts = new ArrayList<>();
    for (Objective objective : objectives) {
      parts.add(builder.atom(objective));
    }
    return builder.build(builder.any(parts));
  }
}
