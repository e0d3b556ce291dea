package org.hexagondiff.app.report.reply;

import java.io.IOException;
import org.hexagondiff.app.report.json.Json;

/** The answer about one sample, which is shown as soon as it is known. */
public interface SampleLine {
  /** Returns its row of the table. */
  String text();

  /** Returns whether the property is refuted or open for the sample. */
  boolean fails();

  /** Writes its fields into the open object. */
  void write(Json json) throws IOException;
}
