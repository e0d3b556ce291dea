package org.hexagondiff.app.report.reply;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import java.util.StringJoiner;
import org.hexagondiff.Question;
import org.hexagondiff.Reach;
import org.hexagondiff.app.report.Claims;
import org.hexagondiff.app.report.Numbers;
import org.hexagondiff.app.report.Words;
import org.hexagondiff.app.report.json.Json;
import org.hexagondiff.app.report.text.TextTable;

/**
 * What {@code radius} established around one sample.
 *
 * @param sample its number in the file
 * @param question the property
 * @param reach how far that holds
 */
public record ReachLine(int sample, Question question, Reach reach) implements SampleLine {
  private static final int[] WIDTHS = {6, 10, 10, 0};

  /** The names of the columns. */
  public static final String HEADING = TextTable.line(WIDTHS, "sample", "proved", "refuted");

  List<String> cells() {
    return List.of(
        Integer.toString(sample),
        Numbers.size(reach.proved()),
        Numbers.size(reach.refuted()),
        remark());
  }

  private String remark() {
    StringJoiner remark = new StringJoiner("; ");
    if (reach.widest().vacuous()) {
      remark.add("the premise is never met where it is proved");
    }
    reach.counterexample().ifPresent(witness -> remark.add(Claims.finding(question, witness)));
    return remark.toString();
  }

  @Override
  public String text() {
    return TextTable.line(WIDTHS, cells().toArray(new String[0]));
  }

  @Override
  public boolean fails() {
    return reach.proved().isEmpty();
  }

  @Override
  public void write(Json json) throws IOException {
    JsonGenerator generator = json.generator();
    generator.writeNumberField("sample", sample);
    json.number("proved", reach.proved());
    json.number("refuted", reach.refuted());
    if (reach.counterexample().isPresent()) {
      json.witness("counterexample", reach.counterexample().get());
    }
    json.remarks(reach.widest().vacuous(), reach.widest().leftOut(), reach.widest().notes());
    generator.writeArrayFieldStart("points");
    for (Reach.Point point : reach.points()) {
      generator.writeStartObject();
      generator.writeNumberField("radius", point.radius());
      generator.writeStringField("verdict", Words.of(point.verdict()));
      json.number("bound", point.bound());
      json.number("found", point.found());
      generator.writeEndObject();
    }
    generator.writeEndArray();
    generator.writeNumberField("subproblems", reach.subproblems());
    generator.writeNumberField("seconds", reach.seconds());
  }
}
