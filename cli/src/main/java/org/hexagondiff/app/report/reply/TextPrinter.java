package org.hexagondiff.app.report.reply;

import java.io.PrintStream;
import org.hexagondiff.app.report.Words;

/** Prints for a person, and holds nothing back. */
public final class TextPrinter implements Printer {
  private final PrintStream out;
  private boolean hasTable;

  public TextPrinter(PrintStream out) {
    this.out = out;
  }

  @Override
  public void heading(String heading) {
    hasTable = true;
    out.println(heading);
    out.flush();
  }

  @Override
  public void sample(SampleLine line) {
    out.println(Words.printable(line.text()));
    out.flush();
  }

  @Override
  public void reply(Reply reply) {
    if (hasTable) {
      out.println();
    }
    reply.print(out);
    out.flush();
  }
}
