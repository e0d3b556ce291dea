package org.hexagondiff.app.ask;

import java.util.Optional;
import java.util.stream.Stream;
import org.hexagondiff.Blame;
import org.hexagondiff.Options;
import org.hexagondiff.Property;
import org.hexagondiff.Question;
import org.hexagondiff.app.report.Models;
import org.hexagondiff.app.report.reply.BlameReply;
import org.hexagondiff.app.report.reply.Printer;
import org.hexagondiff.app.report.reply.Reply;

/**
 * One command with its flags. Making it refuses all that can be refused without reading a file, and
 * running it asks the library.
 */
public interface Job {
  /** Returns the job of the command with this name. */
  static Job of(String command, Flags flags, RequestListener listener) {
    return switch (command) {
      case "check" -> new QuestionJob(flags, QuestionFlags.check(flags), listener);
      case "bound" -> new QuestionJob(flags, QuestionFlags.bound(flags), listener);
      case "radius" -> new RadiusJob(flags, listener);
      case "blame" -> blame(flags, listener);
      default -> throw new IllegalArgumentException("no command " + command);
    };
  }

  private static Job blame(Flags flags, RequestListener listener) {
    // Alone, --norm says how the ranking measures.
    boolean ranks =
        flags.has("--norm")
            && Stream.of(
                    "--epsilon", "--top-1", "--rtol", "--confidence", "--scores", "--class-axis")
                .noneMatch(flags::has);
    Optional<Property> property = ranks ? Optional.empty() : QuestionFlags.property(flags);
    Question question =
        property.isPresent() ? new Question.Holds(property.get()) : QuestionFlags.bound(flags);
    Request request = new Request(question, flags);
    Options options = listener.following(SearchFlags.options(flags, listener.cancellation()));
    return (models, printer) -> {
      Posed posed = request.pose(models, listener);
      return new BlameReply(
          posed.problem(),
          property.isPresent()
              ? Blame.of(models.pair(), posed.regions(), property.get(), options)
              : Blame.of(models.pair(), posed.regions(), question.norm(), options));
    };
  }

  /** Runs it. The printer gets each sample's line as it is known, but not the reply. */
  Reply run(Models models, Printer printer);
}
