package org.hexagondiff.ask;

import java.nio.file.Path;
import java.util.List;
import org.hexagondiff.Arithmetic;
import org.hexagondiff.Inquiry;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Options;
import org.hexagondiff.Progress;
import org.hexagondiff.Question;
import org.hexagondiff.Region;
import org.hexagondiff.Samples;
import org.hexagondiff.Specification;
import org.hexagondiff.Survey;
import org.hexagondiff.report.Claims;
import org.hexagondiff.report.Models;
import org.hexagondiff.report.Numbers;
import org.hexagondiff.report.Topic;
import org.hexagondiff.report.reply.Printer;
import org.hexagondiff.report.reply.RegionReply;
import org.hexagondiff.report.reply.Reply;
import org.hexagondiff.report.reply.SurveyReply;
import org.hexagondiff.report.reply.VerdictLine;

/** {@code check} and {@code bound}: one question about a file's region, or about each sample's. */
final class QuestionJob implements Job {
  private final Flags flags;
  private final Question question;
  private final Audience audience;
  private final Options options;
  private final Place place;
  private final Around around;

  QuestionJob(Flags flags, Question question, Audience audience) {
    this.flags = flags;
    this.question = question;
    this.audience = audience;
    Options given = SearchFlags.options(flags, audience.cancellation());
    boolean endless = question instanceof Question.HowFar && !flags.has("--timeout");
    options = endless ? given.withTimeout(Question.HowFar.DEFAULT_TIMEOUT) : given;
    place = Place.of(flags);
    around = new Around(flags);
    if (place != Place.SPEC && question instanceof Question.AsWritten) {
      throw new InvalidInputException("no property: give --epsilon E or --top-1");
    }
  }

  @Override
  public Reply run(Models models, Printer printer) {
    if (Claims.isAboutClasses(question) && models.first().outputSize() == 1) {
      audience.warning("top-1 is vacuous for networks with one output; use --epsilon");
    }
    return switch (place) {
      case SPEC -> inquire(models, flags.path("SPEC").orElseThrow());
      case RANGES -> inquireRanges(models, flags.path("--ranges").orElseThrow());
      case AROUND -> survey(models, printer);
    };
  }

  private Reply inquireRanges(Models models, Path file) {
    Region box = Samples.readRanges(file, models.first());
    Topic topic = new Topic(models, question, file + ": 1 box", SearchFlags.arithmetic(flags));
    return new RegionReply(topic, Inquiry.run(models.pair(), question, box, reporting()));
  }

  private Options reporting() {
    return options.withListener(progress -> audience.progress("", progress));
  }

  private Reply inquire(Models models, Path file) {
    Specification specification = Specification.read(file);
    Arithmetic arithmetic = SearchFlags.arithmetic(flags);
    if (question instanceof Question.AsWritten) {
      requireProperty(specification, file);
      if (specification.arithmetic() == Arithmetic.FLOAT32) {
        arithmetic = Arithmetic.FLOAT32;
      }
    } else {
      requireRegion(specification, file, models);
    }
    Inquiry inquiry = Inquiry.run(models.pair(), question, specification, reporting());
    String boxes =
        inquiry.region().isPresent()
            ? ": " + Numbers.count(inquiry.region().get().boxCount(), "box", "boxes")
            : "";
    return new RegionReply(new Topic(models, question, file + boxes, arithmetic), inquiry);
  }

  private void requireProperty(Specification specification, Path file) {
    boolean onlyRegion =
        !specification.assertsMoreThanRegion() && specification.warnings().isEmpty();
    if (specification.networkCount() != 2 || onlyRegion) {
      throw new InvalidInputException(
          file + " states no property of two networks: give --epsilon E or --top-1");
    }
    for (String warning : specification.warnings()) {
      audience.warning(warning);
    }
  }

  private void requireRegion(Specification specification, Path file, Models models) {
    int inputs = specification.region().inputSize();
    if (inputs != models.first().inputSize()) {
      throw new InvalidInputException(
          (file + " has " + inputs + " inputs, but ")
              + (models.firstName() + " has " + models.first().inputSize()));
    }
    if (specification.assertsMoreThanRegion()) {
      audience.note(file + ": only the input region is used; the output assertions are left aside");
    }
  }

  private Reply survey(Models models, Printer printer) {
    List<Region> regions = around.regions(models.first(), audience);
    printer.heading(VerdictLine.HEADING);
    Survey.Listener listener =
        new Survey.Listener() {
          @Override
          public void answered(int index, Inquiry inquiry) {
            printer.sample(new VerdictLine(index, question, inquiry.result()));
          }

          @Override
          public void progress(int index, Progress progress) {
            audience.progress("sample " + index + " of " + regions.size() + ": ", progress);
          }
        };
    Topic topic = new Topic(models, question, around.describe(), SearchFlags.arithmetic(flags));
    return new SurveyReply(topic, Survey.run(models.pair(), question, regions, options, listener));
  }
}
