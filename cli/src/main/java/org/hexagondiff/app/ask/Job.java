package org.hexagondiff.app.ask;

import org.hexagondiff.app.report.Models;
import org.hexagondiff.app.report.reply.Printer;
import org.hexagondiff.app.report.reply.Reply;

/**
 * One command with its flags. Making it refuses all that can be refused without reading a file, and
 * running it asks the library.
 */
public interface Job {
  /** Proves a property, or finds a counterexample. */
  static Job check(Flags flags, Audience audience) {
    return new QuestionJob(flags, QuestionFlags.check(flags), audience);
  }

  /** Encloses the largest difference in an interval. */
  static Job bound(Flags flags, Audience audience) {
    return new QuestionJob(flags, QuestionFlags.bound(flags), audience);
  }

  /** Finds how far around each sample a property holds. */
  static Job radius(Flags flags, Audience audience) {
    return new RadiusJob(flags, audience);
  }

  /** Ranks the second network's weights and roundings by their share of the difference. */
  static Job blame(Flags flags, Audience audience) {
    return new BlameJob(flags, audience);
  }

  /** Runs it. The printer gets each sample's line as it is known, but not the reply. */
  Reply run(Models models, Printer printer);
}
