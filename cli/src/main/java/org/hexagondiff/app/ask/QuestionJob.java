package org.hexagondiff.app.ask;

import java.time.Duration;
import java.util.Optional;
import org.hexagondiff.Options;
import org.hexagondiff.Progress;
import org.hexagondiff.Question;
import org.hexagondiff.RegionResult;
import org.hexagondiff.Survey;
import org.hexagondiff.app.report.Advice;
import org.hexagondiff.app.report.Models;
import org.hexagondiff.app.report.reply.Printer;
import org.hexagondiff.app.report.reply.Reply;
import org.hexagondiff.app.report.reply.SearchReply;
import org.hexagondiff.app.report.reply.VerdictLine;

/** {@code check} and {@code bound}: one question about a file's region, or about each sample's. */
final class QuestionJob implements Job {
  private static final double LEAST_REPORT_SECONDS = 1;
  private static final double MOST_REPORT_SECONDS = 30;

  private final Flags flags;
  private final Question question;
  private final RequestListener listener;
  private final Options options;
  private final Request request;

  QuestionJob(Flags flags, Question question, RequestListener listener) {
    this.flags = flags;
    this.question = question;
    this.listener = listener;
    options = SearchFlags.options(flags, listener.cancellation());
    request = new Request(question, flags);
  }

  @Override
  public Reply run(Models models, Printer printer) {
    Posed posed = request.pose(models, listener);
    if (posed.sampled()) {
      return survey(posed, printer);
    }
    RegionResult answer = posed.ask(listener.following(request.limited(options, 1)));
    Optional<Advice> advice =
        NextStep.after(flags, question, answer.result(), "the region", listener);
    return new SearchReply(posed.problem(), answer, advice, forReport(answer.result().seconds()));
  }

  private Reply survey(Posed posed, Printer printer) {
    int samples = posed.regions().size();
    printer.heading(VerdictLine.HEADING);
    Survey.Listener lines =
        new Survey.Listener() {
          @Override
          public void answered(int index, RegionResult answer) {
            printer.sample(new VerdictLine(index, question, answer.result()));
          }

          @Override
          public void progress(int index, Progress progress) {
            listener.progress("sample " + index + " of " + samples + ": ", progress);
          }
        };
    Survey survey = posed.survey(request.limited(options, samples), lines);
    Optional<Advice> advice = Optional.empty();
    if (survey.worst().isPresent()) {
      Survey.Entry worst = survey.worst().get();
      String subject = "the region of sample " + worst.index();
      advice = NextStep.after(flags, question, worst.answer().result(), subject, listener);
    }
    return new SearchReply(posed.problem(), survey, advice, forReport(survey.seconds()));
  }

  /** A report's layers get what the search has left of the timeout, within these limits. */
  private Options forReport(double spent) {
    double left =
        flags
            .nonNegative("--timeout")
            .map(t -> t.doubleValue() - spent)
            .orElse(MOST_REPORT_SECONDS);
    double seconds = Math.max(LEAST_REPORT_SECONDS, Math.min(left, MOST_REPORT_SECONDS));
    return options.withTimeout(Duration.ofMillis((long) (1000 * seconds)));
  }
}
