package org.hexagondiff.app.report.reply;

/** Takes a table of samples line by line, if there is one, and then the reply. */
public interface Printer {
  /** Begins the table. */
  void heading(String heading);

  /** Adds to the table. */
  void sample(SampleLine line);

  /** Ends the output. */
  void reply(Reply reply);
}
