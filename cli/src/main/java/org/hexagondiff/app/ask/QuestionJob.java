package org.hexagondiff.app.ask;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.hexagondiff.Options;
import org.hexagondiff.Progress;
import org.hexagondiff.Question;
import org.hexagondiff.RegionResult;
import org.hexagondiff.Survey;
import org.hexagondiff.Witness;
import org.hexagondiff.app.report.Advice;
import org.hexagondiff.app.report.Models;
import org.hexagondiff.app.report.Totals;
import org.hexagondiff.app.report.reply.Printer;
import org.hexagondiff.app.report.reply.Reply;
import org.hexagondiff.app.report.reply.SearchReply;
import org.hexagondiff.app.report.reply.VerdictLine;
import org.jspecify.annotations.Nullable;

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
    CounterexampleFolder folder = folder(List.of("region"));
    RegionResult answer = posed.ask(listener.following(request.limited(options, 1)));
    save(folder, "region", answer, OptionalInt.empty());
    listener.detail(Totals.of(answer.result()));
    Optional<Advice> advice =
        NextStep.after(flags, question, answer.result(), "the region", listener);
    Options parting = Posed.forParting(options, request.left(1), 0);
    return new SearchReply(
        posed.problem(),
        answer,
        advice,
        new SearchReply.Leftover(parting, forReport(answer.result().seconds())));
  }

  private Reply survey(Posed posed, Printer printer) {
    int samples = posed.regions().size();
    List<String> names = new ArrayList<>();
    for (int k = 0; k < samples && flags.has("--counterexamples"); k++) {
      names.add("sample-" + k);
    }
    CounterexampleFolder folder = folder(names);
    printer.heading(VerdictLine.heading(question));
    Survey.Listener lines =
        new Survey.Listener() {
          @Override
          public void answered(int index, RegionResult answer) {
            printer.sample(new VerdictLine(index, question, answer.result()));
            if (folder != null) {
              save(folder, names.get(index), answer, OptionalInt.of(index));
            }
          }

          @Override
          public void progress(int index, Progress progress) {
            listener.progress("sample " + index + " of " + samples + ": ", progress);
          }
        };
    Survey survey = posed.survey(request.limited(options, samples), lines);
    listener.detail(Totals.of(survey));
    Optional<Advice> advice = Optional.empty();
    Optional<Survey.Entry> obstacle = posed.obstacle(survey);
    if (obstacle.isPresent()) {
      String subject = "the region of sample " + obstacle.get().index();
      advice = NextStep.after(flags, question, obstacle.get().answer().result(), subject, listener);
    }
    // Of several samples, the worst pays for its explanation out of its own time.
    boolean several = samples > 1 && survey.worst().isPresent();
    double spent = several ? survey.worst().get().answer().result().seconds() : 0;
    Options parting = Posed.forParting(options, request.left(samples), spent);
    return new SearchReply(
        posed.problem(),
        survey,
        posed.gated(survey),
        advice,
        new SearchReply.Leftover(parting, forReport(survey.seconds())));
  }

  /** Refuses a folder that cannot work now, rather than after a long search. */
  private @Nullable CounterexampleFolder folder(List<String> names) {
    Optional<Path> folder = flags.path("--counterexamples");
    if (folder.isEmpty()) {
      return null;
    }
    OutputGuard guard = new OutputGuard().reads(flags);
    flags.path("--report").ifPresent(report -> guard.writes("--report", report));
    return new CounterexampleFolder(folder.get(), names, guard);
  }

  private static void save(
      @Nullable CounterexampleFolder folder, String name, RegionResult answer, OptionalInt sample) {
    Optional<Witness> witness = answer.result().counterexample();
    try {
      if (folder != null && witness.isPresent()) {
        folder.write(name, new CounterexampleFolder.Entry(witness.get(), sample));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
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
