package org.hexagondiff.app.ask;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Neighbourhood;
import org.hexagondiff.Options;
import org.hexagondiff.Property;
import org.hexagondiff.Question;
import org.hexagondiff.RadiusSearch;
import org.hexagondiff.Reach;
import org.hexagondiff.Region;
import org.hexagondiff.Samples;
import org.hexagondiff.app.report.Advice;
import org.hexagondiff.app.report.Models;
import org.hexagondiff.app.report.Problem;
import org.hexagondiff.app.report.Words;
import org.hexagondiff.app.report.reply.Printer;
import org.hexagondiff.app.report.reply.RadiusReply;
import org.hexagondiff.app.report.reply.ReachLine;
import org.hexagondiff.app.report.reply.Reply;

/** {@code radius}: how far around each sample a property holds. */
final class RadiusJob implements Job {
  private final Flags flags;
  private final RequestListener listener;
  private final Property property;
  private final Extent extent;
  private final Around around;
  private final Options options;

  RadiusJob(Flags flags, RequestListener listener) {
    this.flags = flags;
    this.listener = listener;
    property = QuestionFlags.property(flags).orElseThrow(QuestionFlags::noProperty);
    if (!flags.has("--around")) {
      throw new InvalidInputException("no samples: give --around SAMPLES");
    }
    extent = flags.choice("--of", Extent.values(), Extent.RADIUS);
    if (flags.has(extent.flag())) {
      throw new InvalidInputException(
          ("the " + Words.of(extent) + " is what is searched for: leave out " + extent.flag())
              + ", or search another with --of");
    }
    around = new Around(flags);
    options = SearchFlags.options(flags, listener.cancellation());
  }

  @Override
  public Reply run(Models models, Printer printer) {
    Question question = new Question.Holds(property);
    Neighbourhood fixed = around.neighbourhood(models.first(), listener);
    Samples samples = flags.samples("--around", models.first(), listener);
    int count = around.regions(fixed, samples).size();
    List<DoubleFunction<Region>> families = new ArrayList<>();
    for (int index = 0; index < count; index++) {
      int sample = index;
      families.add(size -> around.region(extent.applied(fixed, size), samples, sample));
    }
    Problem problem =
        new Problem(models, question, around.describe(), SearchFlags.arithmetic(flags));
    RadiusReply reply =
        new RadiusReply(
            problem, Words.of(extent), count, (sample, size) -> families.get(sample).apply(size));
    printer.heading(ReachLine.HEADING);
    RadiusSearch.run(
        models.pair(),
        property,
        families,
        listener.following(options),
        (reach, sample) -> {
          ReachLine line = new ReachLine(sample, question, reach);
          reply.add(line, advice(question, reach, sample));
          printer.sample(line);
        });
    return reply;
  }

  /** Where not even the size 0 is decided, the way on is that of a check at that size. */
  private Optional<Advice> advice(Question question, Reach reach, int sample) {
    Flags atZero = flags.without("--of");
    atZero.set(extent.flag(), "0");
    return NextStep.after(
        atZero, question, reach.widest(), "the region of sample " + sample, listener);
  }
}
