package org.hexagondiff.app.report;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.Estimate;
import org.hexagondiff.Outlook;
import org.hexagondiff.Remedy;

/**
 * What can be done about an open question.
 *
 * @param outlook how the search stood when it ended
 * @param subject the region that the outlook is about, such as "the region"
 * @param purpose what the next command is for, as a phrase
 * @param command that command, ready to run; empty if the next step is no command
 */
public record Advice(Outlook outlook, String subject, String purpose, String command) {
  /** A point of the advice, with the word that it goes under. */
  public record Line(String name, String text) {}

  /** Returns all but the command, for a person. */
  public List<Line> lines() {
    List<Line> lines = new ArrayList<>();
    if (outlook.remedy() == Remedy.GUARD) {
      return List.of(new Line("try next", purpose));
    }
    if (outlook.overflowing().isPresent()) {
      lines.add(
          new Line(
              "no bound",
              "node '"
                  + outlook.overflowing().get()
                  + "' may overflow, or take a value outside its function's domain"));
    }
    if (outlook.provedShare().orElse(0) > 0) {
      String share = Numbers.percent(outlook.provedShare().getAsDouble());
      lines.add(new Line("proved", "at least " + share + " of " + subject));
    }
    if (outlook.estimate().isPresent()) {
      lines.add(new Line("a bound needs", needs(outlook.estimate().get())));
    }
    boolean timed = outlook.estimate().filter(needs -> needs.seconds().isPresent()).isPresent();
    String unlikely = "is unlikely to help" + (timed ? ", short of that" : "");
    if (outlook.remedy() != Remedy.NAME_RUNTIME) {
      lines.add(new Line("more time", outlook.moreTimeHelps() ? "is likely to help" : unlikely));
    }
    lines.add(new Line("try next", purpose));
    return lines;
  }

  private static String needs(Estimate estimate) {
    if (estimate.seconds().isPresent()) {
      return "at least " + Numbers.nearest(estimate.seconds().getAsDouble(), 2) + " s, by estimate";
    }
    long heap = Runtime.getRuntime().maxMemory();
    String has = gigabytes(heap);
    return estimate.bytes() > heap
        ? "at least " + gigabytes(estimate.bytes()) + " of heap, by estimate, where Java has " + has
        : "more heap than the " + has + " that Java has";
  }

  private static String gigabytes(long bytes) {
    return Numbers.nearest(Math.scalb((double) bytes, -30), 2) + " GB";
  }
}
