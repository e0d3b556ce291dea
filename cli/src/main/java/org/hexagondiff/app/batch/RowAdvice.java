package org.hexagondiff.app.batch;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.hexagondiff.Question;
import org.hexagondiff.Reason;
import org.hexagondiff.Result;
import org.hexagondiff.app.ask.Flags;
import org.hexagondiff.app.ask.NextStep;
import org.hexagondiff.app.ask.Option;
import org.hexagondiff.app.ask.RequestListener;
import org.hexagondiff.app.batch.list.Instance;
import org.hexagondiff.app.report.Advice;

/** What may help a row that is unknown, with the command that asks about that row alone. */
final class RowAdvice {
  private RowAdvice() {}

  /** Returns phrases for the row's message. The subject names the result's region. */
  static List<String> on(
      Instance instance, Result result, String subject, RequestListener listener) {
    Question question = instance.question();
    Advice advice =
        NextStep.after(limited(instance, result), question, result, subject, listener).orElse(null);
    if (advice == null) {
      return List.of();
    }
    List<String> phrases = new ArrayList<>();
    for (Advice.Line line : advice.lines()) {
      phrases.add(line.name() + " " + line.text());
    }
    String next = advice.purpose() + (advice.command().isEmpty() ? "" : ": " + advice.command());
    if (instance.has(Option.PART)) {
      next = "cut it with split DIR --part " + instance.id() + " --parts N";
    } else if (!instance.has(Option.SECOND)) {
      // Those commands take two networks.
      next = advice.outlook().remedy().description();
    }
    phrases.set(phrases.size() - 1, "next, " + next);
    return phrases;
  }

  /** Returns the row's flags, with the limits that it met. */
  private static Flags limited(Instance instance, Result result) {
    Flags flags = instance.flags();

    if (result.reason().equals(Optional.of(Reason.SUBPROBLEM_LIMIT))) {
      flags.add("--max-subproblems", Long.toString(Math.max(1, result.subproblems())));
    }
    return flags;
  }
}
