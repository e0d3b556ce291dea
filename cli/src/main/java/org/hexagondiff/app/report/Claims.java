package org.hexagondiff.app.report;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.StringJoiner;
import org.hexagondiff.Element;
import org.hexagondiff.Norm;
import org.hexagondiff.Parting;
import org.hexagondiff.Property;
import org.hexagondiff.Question;
import org.hexagondiff.Reason;
import org.hexagondiff.Result;
import org.hexagondiff.Survey;
import org.hexagondiff.Tally;
import org.hexagondiff.Verdict;
import org.hexagondiff.Witness;

/** Puts a question, and what was established about it, into words. */
public final class Claims {
  private Claims() {}

  /** Returns what the verdict equivalent stands for, as a clause. */
  public static String claim(Question question) {
    if (question instanceof Question.Holds holds) {
      return claim(holds.property());
    }
    return question instanceof Question.HowFar
        ? "the bound is within the gap of the difference found"
        : "no input satisfies the query as written";
  }

  private static String claim(Property property) {
    if (property instanceof Property.Epsilon close) {
      return close.norm() == Norm.LINF
          ? "no output differs by more than " + allowance(close)
          : "the outputs are at most " + apart(close);
    }
    String claim = "both networks pick the same class";
    return property instanceof Property.ConfidentTop1 confident
        ? claim + " wherever the first gives one at least " + Numbers.typed(confident.confidence())
        : claim;
  }

  /** Returns the answer about one region. */
  public static Answer answer(Question question, Result result) {
    if (question instanceof Question.HowFar) {
      return interval(question, result.found(), result.bound(), why(result));
    }
    String claim = claim(question) + (result.partial() ? ", in only a part of the region" : "");
    return switch (result.verdict()) {
      case EQUIVALENT ->
          new Answer(
              Answer.Kind.EQUIVALENT,
              (result.evaluated() ? "evaluation shows that " : "proved that ") + claim);
      case DIFFERENT ->
          new Answer(
              Answer.Kind.DIFFERENT, finding(question, result.counterexample().orElseThrow()));
      case UNKNOWN ->
          new Answer(Answer.Kind.UNKNOWN, "neither proved nor refuted that " + claim + why(result));
    };
  }

  /** Returns the answer about the regions of all samples. */
  public static Answer answer(Question question, Survey survey, Optional<Gated> gated) {
    if (question instanceof Question.HowFar) {
      return interval(question, survey.found(), survey.bound(), why(survey.reason()));
    }
    Answer.Kind kind =
        gated.isPresent() ? gated.get().kind() : Answer.Kind.valueOf(survey.verdict().name());
    return new Answer(kind, count(survey, gated) + "; the property is that " + claim(question));
  }

  /** Counts the samples' verdicts, against any gate. */
  public static String count(Survey survey, Optional<Gated> gated) {
    Tally tally = survey.tally();
    int leftOut = survey.leftOut();
    return (tally.equivalent() + " of " + Numbers.count(tally.total(), "sample", "samples"))
        + (" " + settled(survey))
        + (gated.isPresent() ? " (" + gated.get().gate().needed() + " needed)" : "")
        + (", " + tally.different() + " different, " + tally.unknown() + " unknown")
        + (leftOut > 0 ? " (cancelled before " + leftOut + " of them began)" : "");
  }

  /** Returns the word for the samples around which the property holds. */
  private static String settled(Survey survey) {
    return survey.evaluated().equivalent() > 0 ? "equivalent" : "proved";
  }

  /** Returns the first word of an answer. */
  public static Answer.Kind kind(Question question, Verdict verdict, OptionalDouble bound) {
    if (question instanceof Question.HowFar) {
      return bound.isPresent() ? Answer.Kind.BOUNDED : Answer.Kind.UNKNOWN;
    }
    return Answer.Kind.valueOf(verdict.name());
  }

  /** Returns the difference that is allowed, if the question has one. */
  public static OptionalDouble limit(Question question) {
    return question instanceof Question.Holds holds
            && holds.property() instanceof Property.Epsilon close
        ? OptionalDouble.of(close.epsilon())
        : OptionalDouble.empty();
  }

  /** Returns the share of the first network's output by which the second's may differ freely. */
  public static double rtol(Question question) {
    if (question instanceof Question.HowFar howFar) {
      return howFar.rtol();
    }
    return question instanceof Question.Holds holds
            && holds.property() instanceof Property.Epsilon close
        ? close.rtol()
        : 0;
  }

  /** Says how differences are measured, in brackets after a space; nothing if plainly. */
  public static String measure(Question question) {
    if (rtol(question) > 0) {
      return " (beyond " + relative(rtol(question)) + ")";
    }
    return question.norm() == Norm.LINF ? "" : " (" + question.norm() + ")";
  }

  /** Returns whether the question is about the class that each network picks. */
  public static boolean isAboutClasses(Question question) {
    return question instanceof Question.Holds holds
        && !(holds.property() instanceof Property.Epsilon);
  }

  /** Says how a counterexample breaks the property, and where in the region it lies. */
  public static String finding(Question question, Witness witness) {
    return violation(question, witness) + Words.place(witness);
  }

  private static String violation(Question question, Witness witness) {
    if (!(question instanceof Question.Holds holds)) {
      return "an input satisfies the query as written";
    }
    if (holds.property() instanceof Property.Epsilon close) {
      return close.norm() == Norm.LINF
          ? output(witness.furthest()) + " differs by more than " + allowance(close)
          : "the outputs are more than " + apart(close);
    }
    return ("the first network picks class " + witness.firstLabel().orElseThrow())
        + (" and the second picks class " + witness.secondLabel().orElseThrow())
        + row(witness);
  }

  private static String output(Element element) {
    return (element.tensor().regionMatches(true, 0, "output", 0, 6) ? "" : "output ") + element;
  }

  /** Says where two models part, as a clause. */
  public static String parting(Parting parting) {
    List<String> first = parting.firstNodes();
    List<String> second = parting.secondNodes();
    StringJoiner at = new StringJoiner(" and ", " at ", "").setEmptyValue("");
    if (!first.isEmpty()) {
      at.add(nodes(first) + (first.equals(second) ? "" : " of the first"));
    }
    if (!second.isEmpty() && !first.equals(second)) {
      at.add(nodes(second) + " of the second");
    }
    return "the models part" + at + " (" + parting.description() + ")";
  }

  /** Counts the changes beside the one at which the models part, as a clause; empty if none. */
  public static String further(Parting parting) {
    return parting.more() == 0
        ? ""
        : (Numbers.count(parting.more(), "other change bears", "other changes bear"))
            + " on this output: diff lists all changes, and blame ranks them";
  }

  private static String nodes(List<String> names) {
    return "'" + String.join("' + '", names) + "'";
  }

  /** Says which of several rows a witness is about, after a space; nothing if there is one. */
  public static String row(Witness witness) {
    List<Integer> row = witness.row();
    return row.isEmpty() ? "" : " in row " + (row.size() == 1 ? row.get(0) : row);
  }

  private static String allowance(Property.Epsilon close) {
    return Numbers.typed(close.epsilon())
        + (close.rtol() > 0 ? " + " + relative(close.rtol()) : "");
  }

  private static String relative(double rtol) {
    return Numbers.typed(rtol) + " * |first|";
  }

  private static String apart(Property.Epsilon close) {
    return allowance(close) + " apart in the " + close.norm() + " norm";
  }

  private static Answer interval(
      Question question, OptionalDouble found, OptionalDouble bound, String why) {
    String subject =
        question.norm() == Norm.LINF
            ? "difference of any output" + measure(question)
            : question.norm() + " distance";
    if (bound.isEmpty()) {
      return new Answer(Answer.Kind.UNKNOWN, "no limit of the " + subject + " was proved" + why);
    }
    String lower = found.isPresent() ? Numbers.down(found) : "0";
    return new Answer(
        Answer.Kind.BOUNDED,
        ("the largest " + subject + " is between " + lower + " and " + Numbers.up(bound)) + why);
  }

  /** Says why a verdict is unknown, as a clause. */
  public static String cause(Result result) {
    return result.undefined().isEmpty()
        ? result.reason().orElseThrow().description()
        : result.undefined().get(0).description();
  }

  private static String why(Result result) {
    return result.reason().isPresent() ? " (" + cause(result) + ")" : "";
  }

  private static String why(Optional<Reason> reason) {
    return reason.isPresent() ? " (" + reason.get().description() + ")" : "";
  }
}
