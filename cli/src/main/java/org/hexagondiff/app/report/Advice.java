package org.hexagondiff.app.report;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.Outlook;

/**
 * What can be done about an open question.
 *
 * @param outlook how the search stood when it ended
 * @param subject the region that the outlook is about, such as "the region"
 * @param purpose what the next command is for, as a phrase
 * @param command that command, ready to run
 */
public record Advice(Outlook outlook, String subject, String purpose, String command) {
  /** A point of the advice, with the word that it goes under. */
  public record Line(String name, String text) {}

  /** Returns all but the command, for a person. */
  public List<Line> lines() {
    List<Line> lines = new ArrayList<>();
    if (outlook.overflowing().isPresent()) {
      lines.add(
          new Line(
              "no bound",
              "the tensor "
                  + outlook.overflowing().get()
                  + " may overflow, or take a value outside its function's domain"));
    }
    if (outlook.provedShare().orElse(0) > 0) {
      String share = Numbers.percent(outlook.provedShare().getAsDouble());
      lines.add(new Line("proved", "at least " + share + " of " + subject));
    }
    lines.add(
        new Line(
            "more time", outlook.moreTimeHelps() ? "is likely to help" : "is unlikely to help"));
    lines.add(new Line("try next", purpose));
    return lines;
  }
}
