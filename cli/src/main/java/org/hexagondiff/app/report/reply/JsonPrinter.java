package org.hexagondiff.app.report.reply;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.hexagondiff.app.report.json.Json;
import org.jspecify.annotations.Nullable;

/** Prints one object: {@code samples}, if there are any, and then the reply's keys. */
public final class JsonPrinter implements Printer, Closeable {
  private final OutputStream out;
  private @Nullable Json json;

  public JsonPrinter(OutputStream out) {
    this.out = out;
  }

  @Override
  public void heading(String heading) {
    try {
      json().generator().writeArrayFieldStart("samples");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void sample(SampleLine line) {
    try {
      json().generator().writeStartObject();
      line.write(json());
      json().generator().writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void reply(Reply reply) {
    try {
      if (json != null) {
        json.generator().writeEndArray();
      }
      reply.write(json());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The object begins late, so that a refusal prints nothing. */
  private Json json() throws IOException {
    if (json == null) {
      json = new Json(out);
    }
    return json;
  }

  /** Ends the object, also after a failure, and leaves the stream open. */
  @Override
  public void close() throws IOException {
    if (json != null) {
      json.close();
    }
  }
}
