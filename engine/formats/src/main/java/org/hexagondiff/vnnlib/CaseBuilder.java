package org.hexagondiff.vnnlib;

import static org.hexagondiff.vnnlib.Lexer.refusal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hexagondiff.query.Box;
import org.hexagondiff.query.Case;
import org.hexagondiff.query.Formula;
import org.hexagondiff.query.Formula.All;
import org.hexagondiff.query.Formula.Any;
import org.hexagondiff.query.Formula.Atom;
import org.hexagondiff.query.Violation.Satisfies;
import org.hexagondiff.vnnlib.Signature.Tensor;
import org.jspecify.annotations.Nullable;

/**
 * Pulls the input bounds, and one "or" of boxes, out of the assertions. The rest stays one formula
 * that all cases share, so nothing is multiplied out.
 */
final class CaseBuilder {
  private static final String VACUOUS = "the query is vacuous (unsat for any network): ";

  private final Scope scope;
  private final List<Signature> networks;
  private final Tensor input;
  private final Bounds bounds;
  private final List<Assertion> shared = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final Map<Corners, List<Formula>> conditions = new LinkedHashMap<>();
  private @Nullable Assertion union;
  private @Nullable String notRegion;
  private boolean beyondBoxes;

  CaseBuilder(Scope scope, List<Signature> networks) {
    this.scope = scope;
    this.networks = networks;
    this.input = networks.get(0).input();
    this.bounds = new Bounds(input.size());
  }

  Query build(List<Assertion> assertions) {
    for (Assertion assertion : assertions) {
      Formula formula = assertion.formula();
      bounds.narrow(formula);
      if (Formulas.isFalse(formula)) {
        return empty(assertion.line(), "this assertion is never true");
      } else if (bounds.emptyInput() >= 0) {
        String name = scope.inputName(0, bounds.emptyInput());
        return empty(assertion.line(), "the bounds of " + name + " leave the box empty");
      } else if (union == null && isUnionOfBoxes(formula)) {
        union = assertion;
      } else if (!Formulas.isBound(formula)) {
        shared.add(assertion);
        noteLeftOver(formula, assertion.line());
      }
    }
    Box hull = bounds.rounded();
    Contradictions contradictions = new Contradictions(hull);
    boolean possible = sharedIsPossible(contradictions);
    if (union == null) {
      conditionsOf(hull, input.line()).add(Formulas.TRUE);
    } else {
      split(union, hull, possible ? contradictions : null);
      if (conditions.isEmpty()) {
        return empty(union.line(), "every box of this 'or' is empty");
      }
    }
    List<Box> boxes = new ArrayList<>();
    for (Corners corners : conditions.keySet()) {
      boxes.add(corners.box);
    }
    return query(possible ? cases() : List.of(), boxes);
  }

  private static boolean isUnionOfBoxes(Formula formula) {
    if (!(formula instanceof Any any)) {
      return false;
    }
    for (Formula branch : any.parts()) {
      boolean bounded = false;
      for (Formula part : Formulas.conjuncts(branch)) {
        bounded = bounded || Formulas.isBound(part);
      }
      if (!bounded) {
        return false;
      }
    }
    return true;
  }

  private void noteLeftOver(Formula formula, int line) {
    beyondBoxes |= !Formulas.isTrue(formula);
    if (notRegion == null && Formulas.constrainsInputs(formula)) {
      notRegion =
          ("line " + line + ": this limits the inputs to more than a box or one 'or' of boxes,")
              + " so the file gives no region and can only be answered as written";
    }
  }

  private boolean sharedIsPossible(Contradictions contradictions) {
    for (Assertion assertion : shared) {
      if (assertion.formula() instanceof Atom atom && !contradictions.assume(atom)) {
        warn(assertion.line(), VACUOUS + "this comparison contradicts those before it or the box");
        return false;
      }
    }
    for (Assertion assertion : shared) {
      if (assertion.formula() instanceof Any any && !contradictions.possible(any)) {
        warn(assertion.line(), VACUOUS + "no branch of this 'or' can hold");
        return false;
      }
    }
    return true;
  }

  /** Without {@code contradictions}, the query is vacuous already and only its boxes matter. */
  private void split(Assertion union, Box hull, @Nullable Contradictions contradictions) {
    int line = union.line();
    List<Formula> branches = union.formula().parts();
    if (branches.size() > Limits.BOXES
        || (long) branches.size() * input.size() > Limits.INTERVALS) {
      String limit = Limits.BOXES + " boxes, or " + Limits.INTERVALS + " for boxes times inputs";
      throw refusal(line, "this 'or' of " + branches.size() + " is past the limit of " + limit);
    }
    int live = 0;
    for (Formula branch : branches) {
      Bounds narrowed = new Bounds(bounds);
      narrowed.narrow(branch);
      if (narrowed.emptyInput() >= 0) {
        continue;
      }
      Formula rest = withoutBounds(branch);
      noteLeftOver(rest, line);
      List<Formula> alternatives = conditionsOf(narrowed.rounded(bounds, hull), line);
      if (contradictions != null && contradictions.possible(rest)) {
        alternatives.add(rest);
        live++;
      }
    }
    if (contradictions != null && live == 0) {
      warn(line, VACUOUS + "no branch of this 'or' can hold");
    } else if (contradictions != null && live < branches.size()) {
      int dead = branches.size() - live;
      warn(line, dead + " of the " + branches.size() + " branches of this 'or' can never hold");
    }
  }

  private static Formula withoutBounds(Formula branch) {
    List<Formula> rest = new ArrayList<>();
    for (Formula part : Formulas.conjuncts(branch)) {
      if (!Formulas.isBound(part)) {
        rest.add(part);
      }
    }
    return Formulas.all(rest);
  }

  /** Branches that repeat a box share it, so that it is searched once. */
  private List<Formula> conditionsOf(Box box, int line) {
    for (int i = 0; i < box.size(); i++) {
      if (Double.isInfinite(box.lower()[i]) || Double.isInfinite(box.upper()[i])) {
        String side = Double.isInfinite(box.lower()[i]) ? "lower" : "upper";
        throw refusal(
            line,
            "the input " + scope.inputName(0, i) + " is unbounded: it has no " + side + " limit");
      }
    }
    List<Formula> fresh = new ArrayList<>(1);
    List<Formula> known = conditions.putIfAbsent(new Corners(box), fresh);
    return known == null ? fresh : known;
  }

  private List<Case> cases() {
    List<Formula> parts = new ArrayList<>(shared.size());
    for (Assertion assertion : shared) {
      parts.add(assertion.formula());
    }
    Formula common = Formulas.all(parts);
    if (networks.size() == 2 && !shared.isEmpty() && union == null && Agreement.satisfies(common)) {
      warnings.add(
          "the query holds wherever the two networks agree, so sat shows no difference;"
              + " VNN-LIB asserts the violation, not the property");
    }
    List<Case> cases = new ArrayList<>();
    for (Map.Entry<Corners, List<Formula>> entry : conditions.entrySet()) {
      Formula own = Formulas.any(entry.getValue());
      if (!Formulas.isFalse(own)) {
        Formula both =
            Formulas.isTrue(own)
                ? common
                : Formulas.isTrue(common) ? own : new All(List.of(own, common));
        cases.add(new Case(entry.getKey().box, new Satisfies(both)));
      }
    }
    return cases;
  }

  private Query empty(int line, String cause) {
    warnings.clear();
    warn(line, VACUOUS + cause);
    notRegion = "line " + line + ": " + cause;
    return query(List.of(), List.of());
  }

  private void warn(int line, String message) {
    warnings.add("line " + line + ": " + message);
  }

  private Query query(List<Case> cases, List<Box> boxes) {
    if (input.isFloat32()) {
      for (Box box : boxes) {
        widenToFloat32(box);
      }
    }
    return new Query(
        scope.version(),
        networks,
        List.copyOf(cases),
        List.copyOf(boxes),
        notRegion,
        beyondBoxes,
        List.copyOf(warnings));
  }

  /** A float32 query may mean its limits as rounded to float32, so a proof covers those too. */
  private static void widenToFloat32(Box box) {
    for (int i = 0; i < box.size(); i++) {
      float lower = (float) box.lower()[i];
      float upper = (float) box.upper()[i];
      if (lower > -Float.MAX_VALUE && upper < Float.MAX_VALUE) {
        box.lower()[i] = lower > box.lower()[i] ? Math.nextDown(lower) : lower;
        box.upper()[i] = upper < box.upper()[i] ? Math.nextUp(upper) : upper;
      }
    }
  }

  /** A box as a key. */
  private static final class Corners {
    final Box box;

    Corners(Box box) {
      this.box = box;
    }

    @Override
    public int hashCode() {
      return 31 * Arrays.hashCode(box.lower()) + Arrays.hashCode(box.upper());
    }

    @Override
    public boolean equals(@Nullable Object object) {
      return object instanceof Corners other
          && Arrays.equals(box.lower(), other.box.lower())
          && Arrays.equals(box.upper(), other.box.upper())
          && Arrays.equals(box.innerLower(), other.box.innerLower())
          && Arrays.equals(box.innerUpper(), other.box.innerUpper());
    }
  }
}
