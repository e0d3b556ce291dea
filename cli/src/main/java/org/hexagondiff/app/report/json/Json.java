package org.hexagondiff.app.report.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.hexagondiff.Difference;
import org.hexagondiff.Element;
import org.hexagondiff.Estimate;
import org.hexagondiff.Gate;
import org.hexagondiff.InferenceRuntime;
import org.hexagondiff.Matching;
import org.hexagondiff.Outlook;
import org.hexagondiff.Parting;
import org.hexagondiff.Result;
import org.hexagondiff.RuntimeFinding;
import org.hexagondiff.Score;
import org.hexagondiff.Survey;
import org.hexagondiff.Undefined;
import org.hexagondiff.Verdict;
import org.hexagondiff.Witness;
import org.hexagondiff.app.report.Advice;
import org.hexagondiff.app.report.Gated;
import org.hexagondiff.app.report.Models;
import org.hexagondiff.app.report.Problem;
import org.hexagondiff.app.report.Totals;
import org.hexagondiff.app.report.Words;

/** Writes one JSON object on one line. Numbers keep every bit; one that is not finite is null. */
public final class Json implements AutoCloseable {
  private static final JsonFactory FACTORY = new JsonFactory();

  private final JsonGenerator generator;

  /** Starts the object. Closing ends it and leaves the stream open. */
  public Json(OutputStream out) throws IOException {
    generator = FACTORY.createGenerator(out);
    generator.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
    generator.writeStartObject();
  }

  /** Returns the generator, for fields that have no method here. */
  public JsonGenerator generator() {
    return generator;
  }

  /** Writes the fields of a result, its counterexample included. */
  public void result(Result result) throws IOException {
    totals(Totals.of(result));
    if (result.outlook().isPresent()) {
      outlook(result.outlook().get());
    }
    runtime(result);
    undefined(result);
    generator.writeBooleanField("partial", result.partial());
    remarks(result.vacuous(), result.leftOut(), result.notes());
    generator.writeArrayFieldStart("outputs");
    for (Difference output : result.outputs()) {
      generator.writeStartObject();
      number("found", output.found());
      number("bound", output.bound());
      generator.writeEndObject();
    }
    generator.writeEndArray();
    Optional<Witness> counterexample = result.counterexample();
    if (counterexample.isPresent()) {
      witness("counterexample", counterexample.get());
    }
  }

  /** Writes the fields of a result for the union of a survey's regions, and its counts. */
  public void survey(Survey survey) throws IOException {
    totals(Totals.of(survey));
    Optional<Result> worst = survey.worst().map(entry -> entry.answer().result());
    if (worst.isPresent() && worst.get().outlook().isPresent()) {
      outlook(worst.get().outlook().get());
    }
    if (worst.isPresent()) {
      runtime(worst.get());
      undefined(worst.get());
    }
    remarks(
        survey.vacuous() == survey.tally().total(),
        worst.isPresent() ? worst.get().leftOut() : List.of(),
        Words.notes(survey));
    if (survey.verdict() == Verdict.DIFFERENT) {
      witness("counterexample", worst.orElseThrow().counterexample().orElseThrow());
    }
    generator.writeObjectFieldStart("summary");
    generator.writeNumberField("vacuous", survey.vacuous());
    generator.writeNumberField("samples", survey.tally().total());
    for (Verdict verdict : Verdict.values()) {
      generator.writeNumberField(Words.of(verdict), survey.tally().count(verdict));
    }
    generator.writeEndObject();
  }

  private void totals(Totals totals) throws IOException {
    generator.writeStringField("verdict", Words.of(totals.verdict()));
    number("bound", totals.bound());
    number("found", totals.found());
    generator.writeNumberField("subproblems", totals.subproblems());
    generator.writeNumberField("seconds", totals.seconds());
    generator.writeStringField("kernels", totals.kernels());
    generator.writeBooleanField("evaluated", totals.evaluated());
    if (totals.reason().isPresent()) {
      generator.writeStringField("reason", Words.of(totals.reason().get()));
    }
  }

  /** Writes the fields that say what a verdict does not cover. */
  public void remarks(boolean vacuous, List<String> leftOut, List<String> notes)
      throws IOException {
    generator.writeBooleanField("vacuous", vacuous);
    texts("left_out", leftOut);
    texts("notes", notes);
  }

  /** Writes the field that says how an open search stood. */
  public void outlook(Outlook outlook) throws IOException {
    generator.writeObjectFieldStart("outlook");
    generator.writeBooleanField("more_time_helps", outlook.moreTimeHelps());
    number("proved_share", outlook.provedShare());
    generator.writeStringField("overflowing", outlook.overflowing().orElse(null));
    if (outlook.estimate().isPresent()) {
      Estimate estimate = outlook.estimate().get();
      generator.writeObjectFieldStart("estimate");
      number("seconds", estimate.seconds());
      generator.writeNumberField("bytes", estimate.bytes());
      generator.writeNumberField("share", estimate.share());
      generator.writeEndObject();
    }
    generator.writeEndObject();
  }

  private void runtime(Result result) throws IOException {
    if (result.runtime().isPresent()) {
      RuntimeFinding finding = result.runtime().get();
      generator.writeObjectFieldStart("runtime");
      generator.writeStringField("first", Words.of(finding.first()));
      generator.writeStringField("second", Words.of(finding.second()));
      generator.writeStringField("node", finding.node().orElse(null));
      generator.writeStringField("cause", finding.cause().orElse(null));
      generator.writeStringField("cure", finding.cure().orElse(null));
      generator.writeEndObject();
    }
  }

  private void undefined(Result result) throws IOException {
    if (result.undefined().isEmpty()) {
      return;
    }
    generator.writeArrayFieldStart("undefined");
    for (Undefined node : result.undefined()) {
      generator.writeStartObject();
      generator.writeStringField("model", node.inFirst() ? "first" : "second");
      generator.writeStringField("node", node.node());
      generator.writeStringField("value", node.nan() ? "NaN" : "infinity");
      generator.writeEndObject();
    }
    generator.writeEndArray();
  }

  /** Writes the field that says where the models part. */
  public void parting(Parting parting) throws IOException {
    generator.writeObjectFieldStart("parting");
    texts("first", parting.firstNodes());
    texts("second", parting.secondNodes());
    generator.writeStringField("description", parting.description());
    generator.writeNumberField("more", parting.more());
    generator.writeEndObject();
  }

  /** Writes the field that says what came of a gate. */
  public void gate(Gated gated) throws IOException {
    Gate gate = gated.gate();
    generator.writeObjectFieldStart("gate");
    generator.writeStringField("answer", Words.of(gated.kind()));
    generator.writeNumberField("at_least", gate.atLeast());
    generator.writeNumberField("needed", gate.needed());
    generator.writeNumberField("share", gate.share());
    number("lower_limit", gated.lowerLimit());
    generator.writeEndObject();
  }

  /** Writes the field that has the command to try next, if the next step is one. */
  public void next(Advice advice) throws IOException {
    if (!advice.command().isEmpty()) {
      generator.writeStringField("next", advice.command());
    }
  }

  /** Writes the fields that list the runtimes which a proof covers, for each model. */
  public void runtimes(Models models) throws IOException {
    InferenceRuntime[] none = {};
    texts("runtimes", Words.of(models.first().runtimes().toArray(none)));
    texts("second_runtimes", Words.of(models.second().runtimes().toArray(none)));
  }

  /** Writes a field that holds an array of strings. */
  public void texts(String name, List<String> texts) throws IOException {
    generator.writeArrayFieldStart(name);
    for (String text : texts) {
      generator.writeString(text);
    }
    generator.writeEndArray();
  }

  /** Writes the fields that say what a result is about. */
  public void problem(Problem problem) throws IOException {
    generator.writeStringField("norm", Words.of(problem.question().norm()));
    generator.writeStringField("arithmetic", Words.of(problem.arithmetic()));
    runtimes(problem.models());
    if (!problem.models().pair().isMatched()) {
      generator.writeNullField("matching");
      return;
    }
    Matching matching = problem.models().pair().matching();
    generator.writeObjectFieldStart("matching");
    generator.writeNumberField("shared", matching.shared());
    generator.writeNumberField("paired", matching.paired());
    generator.writeNumberField("unpaired", matching.unpaired());
    generator.writeEndObject();
  }

  /** Writes a field that holds {@code input}, {@code first}, {@code second} and any parameters. */
  public void witness(String name, Witness witness) throws IOException {
    generator.writeObjectFieldStart(name);
    witnessFields(witness);
    generator.writeEndObject();
  }

  /** Writes those fields into the object that is open. */
  public void witnessFields(Witness witness) throws IOException {
    numbers("input", witness.input());
    numbers("first", witness.first());
    numbers("second", witness.second());
    if (witness.firstLabel().isPresent()) {
      texts("labels", List.of(witness.firstLabel().get(), witness.secondLabel().orElseThrow()));
      scores(witness.scores());
    } else {
      Element furthest = witness.furthest();
      generator.writeObjectFieldStart("output");
      generator.writeStringField("name", furthest.tensor());
      integers("index", furthest.index());
      generator.writeEndObject();
    }
    if (!witness.row().isEmpty()) {
      integers("row", witness.row());
    }
    if (!witness.parameters().isEmpty()) {
      generator.writeObjectFieldStart("parameters");
      for (Map.Entry<String, Double> parameter : witness.parameters().entrySet()) {
        generator.writeNumberField(parameter.getKey(), parameter.getValue());
      }
      generator.writeEndObject();
    }
  }

  /** Each network's scores for the two labels. */
  private void scores(List<Score> scores) throws IOException {
    double[] first = {Double.NaN, Double.NaN};
    double[] second = first.clone();
    for (Score score : scores) {
      for (int side = 0; side < 2; side++) {
        if (side == 0 ? score.firstPicks() : score.secondPicks()) {
          first[side] = score.first();
          second[side] = score.second();
        }
      }
    }
    generator.writeObjectFieldStart("scores");
    numbers("first", first);
    numbers("second", second);
    generator.writeEndObject();
  }

  private void integers(String name, List<Integer> values) throws IOException {
    generator.writeArrayFieldStart(name);
    for (int value : values) {
      generator.writeNumber(value);
    }
    generator.writeEndArray();
  }

  /** Writes a field that holds a number or null. */
  public void number(String name, OptionalDouble value) throws IOException {
    generator.writeFieldName(name);
    number(value.orElse(Double.NaN));
  }

  /** Writes a field that holds an array of numbers. */
  public void numbers(String name, double[] values) throws IOException {
    generator.writeArrayFieldStart(name);
    for (double value : values) {
      number(value);
    }
    generator.writeEndArray();
  }

  private void number(double value) throws IOException {
    if (Double.isFinite(value)) {
      generator.writeNumber(value);
    } else {
      generator.writeNull();
    }
  }

  @Override
  public void close() throws IOException {
    // After a failure something inside may still be open, and the generator's close ends it.
    if (generator.getOutputContext().getParent().inRoot()) {
      generator.writeEndObject();
      generator.writeRaw('\n');
    }
    generator.close();
  }
}
