package org.hexagondiff.app.ask;

import java.util.List;
import org.hexagondiff.Blame;
import org.hexagondiff.Options;
import org.hexagondiff.Question;
import org.hexagondiff.Region;
import org.hexagondiff.app.report.Models;
import org.hexagondiff.app.report.Problem;
import org.hexagondiff.app.report.reply.BlameReply;
import org.hexagondiff.app.report.reply.Printer;
import org.hexagondiff.app.report.reply.Reply;

/** {@code blame}: which parts of the second network cause the difference on a region. */
final class BlameJob implements Job {
  private final Flags flags;
  private final RequestListener listener;
  private final Question question;
  private final Place place;
  private final Around around;
  private final Options options;

  BlameJob(Flags flags, RequestListener listener) {
    this.flags = flags;
    this.listener = listener;
    question = QuestionFlags.bound(flags);
    place = Place.of(flags);
    around = new Around(flags);
    options = SearchFlags.options(flags, listener.cancellation());
  }

  @Override
  public Reply run(Models models, Printer printer) {
    List<Region> regions =
        switch (place) {
          case SPEC ->
              List.of(QuestionJob.regionOf(flags.specification(), flags, models, listener));
          case RANGES -> List.of(flags.ranges(models.first()));
          case AROUND -> around.regions(models.first(), listener);
        };
    String region = place == Place.AROUND ? around.describe() : place.file(flags);
    Options reporting = options.withListener(progress -> listener.progress("", progress));
    return new BlameReply(
        new Problem(models, question, region, SearchFlags.arithmetic(flags)),
        Blame.of(models.pair(), regions, question.norm(), reporting));
  }
}
