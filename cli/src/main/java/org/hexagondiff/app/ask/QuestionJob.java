package org.hexagondiff.app.ask;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.hexagondiff.Arithmetic;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Options;
import org.hexagondiff.Progress;
import org.hexagondiff.Question;
import org.hexagondiff.Region;
import org.hexagondiff.RegionResult;
import org.hexagondiff.Specification;
import org.hexagondiff.Survey;
import org.hexagondiff.app.report.Advice;
import org.hexagondiff.app.report.Models;
import org.hexagondiff.app.report.Numbers;
import org.hexagondiff.app.report.Problem;
import org.hexagondiff.app.report.reply.Printer;
import org.hexagondiff.app.report.reply.RegionReply;
import org.hexagondiff.app.report.reply.Reply;
import org.hexagondiff.app.report.reply.SurveyReply;
import org.hexagondiff.app.report.reply.VerdictLine;

/** {@code check} and {@code bound}: one question about a file's region, or about each sample's. */
final class QuestionJob implements Job {
  private final long started = System.nanoTime();
  private final Flags flags;
  private final Question question;
  private final RequestListener listener;
  private final Options options;
  private final Optional<Duration> timeout;
  private final Place place;
  private final Around around;

  QuestionJob(Flags flags, Question question, RequestListener listener) {
    this.flags = flags;
    this.question = question;
    this.listener = listener;
    options = SearchFlags.options(flags, listener.cancellation());
    boolean endless = question instanceof Question.HowFar && !flags.has("--timeout");
    timeout = endless ? Optional.of(Question.HowFar.DEFAULT_TIMEOUT) : SearchFlags.timeout(flags);
    place = Place.of(flags);
    around = new Around(flags);
    if (place != Place.SPEC && question instanceof Question.AsWritten) {
      throw QuestionFlags.noProperty();
    }
  }

  @Override
  public Reply run(Models models, Printer printer) {
    return switch (place) {
      case SPEC -> inquire(models, place.file(flags));
      case RANGES -> inquireRanges(models, place.file(flags));
      case AROUND -> survey(models, printer);
    };
  }

  private Reply inquireRanges(Models models, String file) {
    Region box = flags.ranges(models.first());
    Problem problem =
        new Problem(models, question, file + ": 1 box", SearchFlags.arithmetic(flags));
    return reply(problem, RegionResult.run(models.pair(), question, box, reporting()));
  }

  private Reply reply(Problem problem, RegionResult asked) {
    return new RegionReply(
        problem, asked, NextStep.after(flags, question, asked.result(), "the region", listener));
  }

  private Options reporting() {
    return limited(1).withListener(progress -> listener.progress("", progress));
  }

  /** Each of several regions has the whole time limit; a single one shares it with loading. */
  private Options limited(int regions) {
    if (timeout.isEmpty()) {
      return options;
    }
    Duration left = timeout.get().minusNanos(regions > 1 ? 0 : System.nanoTime() - started);
    return options.withTimeout(left.isNegative() ? Duration.ZERO : left);
  }

  private Reply inquire(Models models, String file) {
    Specification specification = flags.specification();
    Arithmetic arithmetic = SearchFlags.arithmetic(flags);
    if (question instanceof Question.AsWritten) {
      requireProperty(specification, file);
      if (specification.arithmetic() == Arithmetic.FLOAT32) {
        arithmetic = Arithmetic.FLOAT32;
      }
    } else {
      regionOf(specification, flags, models, listener);
    }
    RegionResult asked = RegionResult.run(models.pair(), question, specification, reporting());
    String boxes =
        asked.region().isPresent()
            ? ": " + Numbers.count(asked.region().get().boxCount(), "box", "boxes")
            : "";
    return reply(new Problem(models, question, file + boxes, arithmetic), asked);
  }

  private void requireProperty(Specification specification, String file) {
    boolean onlyRegion =
        !specification.assertsMoreThanRegion() && specification.warnings().isEmpty();
    if (specification.networkCount() != 2 || onlyRegion) {
      throw new InvalidInputException(
          file + " states no property of two networks: give --epsilon E or --top-1");
    }
    for (String warning : specification.warnings()) {
      listener.warning(warning);
    }
  }

  /** Refuses a file whose region does not fit, and notes what else it asserts. */
  static Region regionOf(
      Specification specification, Flags flags, Models models, RequestListener listener) {
    String file = Place.SPEC.file(flags);
    Region region = specification.region();
    int inputs = region.inputSize();
    if (inputs != models.first().inputSize()) {
      throw new InvalidInputException(
          (file + " has " + inputs + " inputs, but ")
              + (models.firstName() + " has " + models.first().inputSize()));
    }
    if (specification.assertsMoreThanRegion()) {
      listener.note(file + ": only the input region is used; the output assertions are left aside");
    }
    return region;
  }

  private Reply survey(Models models, Printer printer) {
    List<Region> regions = around.regions(models.first(), listener);
    printer.heading(VerdictLine.HEADING);
    Survey.Listener lines =
        new Survey.Listener() {
          @Override
          public void answered(int index, RegionResult asked) {
            printer.sample(new VerdictLine(index, question, asked.result()));
          }

          @Override
          public void progress(int index, Progress progress) {
            listener.progress("sample " + index + " of " + regions.size() + ": ", progress);
          }
        };
    Problem problem =
        new Problem(models, question, around.describe(), SearchFlags.arithmetic(flags));
    Survey survey = Survey.run(models.pair(), question, regions, limited(regions.size()), lines);
    Optional<Advice> advice = Optional.empty();
    if (survey.worst().isPresent()) {
      Survey.Entry worst = survey.worst().get();
      String subject = "the region of sample " + worst.index();
      advice = NextStep.after(flags, question, worst.answer().result(), subject, listener);
    }
    return new SurveyReply(problem, survey, advice);
  }
}
