package org.hexagondiff.app.report.reply;

import java.io.IOException;
import org.hexagondiff.Question;
import org.hexagondiff.Result;
import org.hexagondiff.app.report.Answer;
import org.hexagondiff.app.report.Claims;
import org.hexagondiff.app.report.Numbers;
import org.hexagondiff.app.report.json.Json;
import org.hexagondiff.app.report.text.TextTable;

/**
 * What {@code check} or {@code bound} established around one sample.
 *
 * @param sample its number in the file
 * @param question what was asked
 * @param result what came of it
 */
public record VerdictLine(int sample, Question question, Result result) implements SampleLine {
  private static final int[] WIDTHS = {6, 10, 11, 11, 0};

  /** The names of the columns. */
  public static final String HEADING = TextTable.line(WIDTHS, "sample", "answer", "found", "bound");

  @Override
  public String text() {
    Answer answer = Claims.answer(question, result);
    String remark =
        switch (result.verdict()) {
          case EQUIVALENT ->
              result.vacuous() ? "the premise is never met" : result.evaluated() ? "evaluated" : "";
          case DIFFERENT -> answer.statement();
          case UNKNOWN -> result.reason().orElseThrow().description();
        };
    return TextTable.line(
        WIDTHS,
        Integer.toString(sample),
        answer.word(),
        Numbers.down(result.found()),
        Numbers.up(result.bound()),
        remark);
  }

  @Override
  public void write(Json json) throws IOException {
    json.generator().writeNumberField("sample", sample);
    json.result(result);
  }
}
