package org.hexagondiff.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Optional;
import org.hexagondiff.Result;
import org.hexagondiff.Verdict;
import org.hexagondiff.Witness;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.Terminal;
import org.hexagondiff.report.Numbers;
import org.hexagondiff.report.json.Json;

/** Prints each sample's result as it comes, so that none is held back, and then the summary. */
sealed interface SampleOutput extends Closeable {
  void sample(int index, Run run) throws IOException;

  void summary(SampleTally tally) throws IOException;

  /** A table for a person. */
  final class AsText implements SampleOutput {
    private static final int[] WIDTHS = {6, 10, 11, 11, 0};

    private final Terminal terminal;
    private final Setting setting;

    AsText(Terminal terminal, Setting setting) {
      this.terminal = terminal;
      this.setting = setting;
      terminal.out().println(TextTable.line(WIDTHS, "sample", "answer", "found", "bound"));
      terminal.out().flush();
    }

    @Override
    public void sample(int index, Run run) {
      Result result = run.result();
      String remark =
          switch (result.verdict()) {
            case EQUIVALENT -> "";
            case DIFFERENT -> run.answer().statement();
            case UNKNOWN -> result.reason().orElseThrow().description();
          };
      String line =
          TextTable.line(
              WIDTHS,
              Integer.toString(index),
              SampleTally.word(run),
              Numbers.down(result.found()),
              Numbers.up(result.bound()),
              remark);
      // Workers draw the progress line, and must not do so between its erasing and this row.
      synchronized (terminal.progress()) {
        terminal.out().println(line);
        terminal.out().flush();
      }
    }

    @Override
    public void summary(SampleTally tally) {
      PrintStream out = terminal.out();
      out.println();
      out.println(tally.answer().line());
      String effort = Setting.effort(tally.subproblems(), tally.seconds(), tally.kernels());
      new ResultText(out, setting).totals(tally.bound(), tally.found(), effort);
    }

    @Override
    public void close() {}
  }

  /** One object: {@code samples}, and then the keys of a single result for their union. */
  final class AsJson implements SampleOutput {
    private final Terminal terminal;
    private final Setting setting;
    private final Json json;
    private final JsonGenerator generator;

    AsJson(Terminal terminal, Setting setting) throws IOException {
      this.terminal = terminal;
      this.setting = setting;
      json = new Json(terminal.out());
      generator = json.generator();
      generator.writeArrayFieldStart("samples");
    }

    @Override
    public void sample(int index, Run run) throws IOException {
      generator.writeStartObject();
      generator.writeNumberField("sample", index);
      json.result(run.result());
      generator.writeEndObject();
    }

    @Override
    public void summary(SampleTally tally) throws IOException {
      terminal.progress().clear();
      generator.writeEndArray();
      generator.writeStringField("verdict", Arguments.word(tally.verdict()));
      json.number("bound", tally.bound());
      json.number("found", tally.found());
      generator.writeNumberField("subproblems", tally.subproblems());
      generator.writeNumberField("seconds", tally.seconds());
      generator.writeStringField("kernels", tally.kernels());
      if (tally.reason().isPresent()) {
        generator.writeStringField("reason", Arguments.word(tally.reason().get()));
      }
      Optional<Witness> counterexample =
          tally.worst().flatMap(sample -> sample.run().result().counterexample());
      if (counterexample.isPresent()) {
        json.witness("counterexample", counterexample.get());
      }
      generator.writeObjectFieldStart("summary");
      generator.writeNumberField("samples", tally.total());
      for (Verdict verdict : Verdict.values()) {
        generator.writeNumberField(Arguments.word(verdict), tally.count(verdict));
      }
      generator.writeEndObject();
      setting.write(json);
    }

    @Override
    public void close() throws IOException {
      json.close();
    }
  }
}
