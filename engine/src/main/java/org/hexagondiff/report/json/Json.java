package org.hexagondiff.report.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import java.util.OptionalDouble;
import org.hexagondiff.Difference;
import org.hexagondiff.Reason;
import org.hexagondiff.Result;
import org.hexagondiff.Witness;
import org.hexagondiff.report.Words;

/** Writes one JSON object on one line. Numbers keep every bit; one that is not finite is null. */
public final class Json implements AutoCloseable {
  private final JsonGenerator generator;

  /** Starts the object. Closing ends it and leaves the stream open. */
  public Json(OutputStream out) throws IOException {
    generator = new JsonFactory().createGenerator(out);
    generator.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
    generator.writeStartObject();
  }

  /** Returns the generator, for fields that have no method here. */
  public JsonGenerator generator() {
    return generator;
  }

  /** Writes the fields of a result, its counterexample included. */
  public void result(Result result) throws IOException {
    generator.writeStringField("verdict", Words.of(result.verdict()));
    number("bound", result.bound());
    number("found", result.found());
    generator.writeNumberField("subproblems", result.subproblems());
    generator.writeNumberField("seconds", result.seconds());
    generator.writeStringField("kernels", result.kernels());
    Optional<Reason> reason = result.reason();
    if (reason.isPresent()) {
      generator.writeStringField("reason", Words.of(reason.get()));
    }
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

  /** Writes a field that holds {@code input}, {@code first} and {@code second}. */
  public void witness(String name, Witness witness) throws IOException {
    generator.writeObjectFieldStart(name);
    numbers("input", witness.input());
    numbers("first", witness.first());
    numbers("second", witness.second());
    generator.writeEndObject();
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
