package org.hexagondiff.app.report.reply;

import java.io.IOException;
import org.hexagondiff.Question;
import org.hexagondiff.Result;
import org.hexagondiff.Verdict;
import org.hexagondiff.app.report.Claims;
import org.hexagondiff.app.report.Numbers;
import org.hexagondiff.app.report.Words;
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

  /** Returns the names of the columns. How far the outputs are apart says nothing about a class. */
  public static String heading(Question question) {
    return Claims.isAboutClasses(question)
        ? TextTable.line(WIDTHS, "sample", "answer")
        : TextTable.line(WIDTHS, "sample", "answer", "found", "bound");
  }

  @Override
  public String text() {
    String number = Integer.toString(sample);
    String word = Words.of(Claims.kind(question, result.verdict(), result.bound()));
    return Claims.isAboutClasses(question)
        ? TextTable.line(WIDTHS, number, word, remark())
        : TextTable.line(
            WIDTHS,
            number,
            word,
            Numbers.down(result.found()),
            Numbers.up(result.bound()),
            remark());
  }

  private String remark() {
    return switch (result.verdict()) {
      case EQUIVALENT ->
          result.vacuous() ? "the premise is never met" : result.evaluated() ? "evaluated" : "";
      case DIFFERENT -> Claims.finding(question, result.counterexample().orElseThrow());
      case UNKNOWN -> Claims.cause(result);
    };
  }

  @Override
  public boolean fails() {
    return result.verdict() != Verdict.EQUIVALENT;
  }

  @Override
  public void write(Json json) throws IOException {
    json.generator().writeNumberField("sample", sample);
    json.result(result);
  }
}
