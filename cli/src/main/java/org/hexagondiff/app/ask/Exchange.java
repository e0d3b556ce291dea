package org.hexagondiff.app.ask;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.hexagondiff.Cancellation;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Setting;
import org.hexagondiff.Specification;
import org.hexagondiff.app.report.Models;
import org.hexagondiff.app.report.Words;
import org.hexagondiff.app.report.reply.JsonPrinter;
import org.hexagondiff.app.report.reply.Printer;
import org.hexagondiff.app.report.reply.Reply;
import org.hexagondiff.app.report.reply.SampleLine;
import org.hexagondiff.app.report.reply.TextPrinter;
import org.jspecify.annotations.Nullable;

/**
 * One request from the Python package, and all that came of it. Each crossing between the languages
 * costs microseconds, so lists travel as one string and nothing is rendered until it is asked for.
 */
public final class Exchange implements RequestListener, Printer {
  private static final int MOST_FAILING = 10;

  private final MemoryFlags flags = new MemoryFlags();
  private final Cancellation cancellation = new Cancellation();
  private final StringBuilder remarks = new StringBuilder();
  private final List<SampleLine> lines = new ArrayList<>();
  private @Nullable String heading;
  private @Nullable Reply reply;

  /** Takes names and their values in turn, with null characters between them. */
  public Exchange(String words) {
    String[] split = words.split("\0", -1);
    for (int i = 0; i + 1 < split.length; i += 2) {
      flags.add(split[i], split[i + 1]);
    }
  }

  /** Returns a line for each option of a command: its keyword, flag and kind, and if it loads. */
  public static String options(String command) {
    StringJoiner lines = new StringJoiner("\n");
    for (Option option : Option.of(command)) {
      lines.add(option.title + " " + option.flag + " " + option.kind + " " + option.loads());
    }
    return lines.toString();
  }

  /** Reads a query for {@link #attachSpecification}. */
  public static Specification read(String file) {
    return Specification.read(Path.of(file));
  }

  /** Lets {@code SPEC} stand for a query that is already read. */
  public void attachSpecification(Specification specification) {
    flags.attach(specification);
  }

  /** Lets {@code FIRST} or {@code SECOND} stand for a model file's contents. */
  public void attachModel(String name, byte[] model) {
    flags.attach(name, model);
  }

  /**
   * Lets a flag stand for a row-major array, whose dimensions have spaces between them, and whose
   * labels, if any, null characters.
   */
  public void attachArray(String name, String key, double[] values, String shape, String labels) {
    List<Integer> dimensions = new ArrayList<>();
    for (String dimension : shape.isEmpty() ? new String[0] : shape.split(" ", -1)) {
      dimensions.add(Integer.valueOf(dimension));
    }
    List<String> names = labels.isEmpty() ? List.of() : List.of(labels.split("\0", -1));
    flags.attach(name, key, new MemoryFlags.Array(values, dimensions, names));
  }

  /** Loads the models, or returns null if they wait for samples to size their axes. */
  public @Nullable Models prepare() {
    try {
      return ModelFlags.prepare(flags, cancellation);
    } catch (InvalidInputException e) {
      if (e.remedy().orElse(null) == Setting.SHAPE) {
        return null;
      }
      throw e;
    }
  }

  /** Loads them for a call's samples. They are matched in the call, which can be cancelled. */
  public Models prepareFor(Exchange call) {
    return ModelFlags.prepare(flags, call.flags.sampleShapes(), call.cancellation);
  }

  /** Returns whether the models have the sizes that this call gives them. */
  public boolean fits(Models models) {
    return models.isSizedFor(flags.sampleShapes());
  }

  /**
   * Runs a command. Returns the answer's first word, and then each warning and note, a line each.
   * Only diff has no models, since it reads its own.
   */
  public String run(String command, @Nullable Models models) {
    Reply answered =
        models == null ? DiffJob.run(flags, this) : Job.of(command, flags, this).run(models, this);
    reply(answered);
    return answered.answer().word() + "\n" + remarks;
  }

  /** Returns the JSON's {@code bound}, or NaN. Rendering it all can take longer than the proof. */
  public double bound() {
    return Objects.requireNonNull(reply).bound().orElse(Double.NaN);
  }

  /** Returns what the command line would print. */
  public String text() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    replay(new TextPrinter(new PrintStream(bytes, false, UTF_8)));
    return bytes.toString(UTF_8);
  }

  /** The same for a failed assertion: the answer first, and then a few of the samples that fail. */
  public String failure() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    PrintStream out = new PrintStream(bytes, false, UTF_8);
    Printer printer = new TextPrinter(out);
    printer.reply(Objects.requireNonNull(reply));
    List<SampleLine> failing = lines.stream().filter(SampleLine::fails).toList();
    if (heading != null && lines.size() > 1) {
      out.println();
      printer.heading(heading);
      failing.stream().limit(MOST_FAILING).forEach(printer::sample);
      if (failing.size() > MOST_FAILING) {
        out.println("  and " + (failing.size() - MOST_FAILING) + " more that are not equivalent");
      }
    }
    out.flush();
    return bytes.toString(UTF_8);
  }

  /** Returns what it would print with {@code --json}. */
  public String json() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonPrinter printer = new JsonPrinter(bytes)) {
      replay(printer);
    }
    return bytes.toString(UTF_8);
  }

  /** Returns the page that {@code --report} would write. */
  public String html() throws IOException {
    return Objects.requireNonNull(reply).html();
  }

  private void replay(Printer printer) {
    if (heading != null) {
      printer.heading(heading);
    }
    for (SampleLine line : lines) {
      printer.sample(line);
    }
    printer.reply(Objects.requireNonNull(reply));
  }

  @Override
  public void heading(String heading) {
    this.heading = heading;
  }

  @Override
  public void sample(SampleLine line) {
    lines.add(line);
  }

  @Override
  public void reply(Reply reply) {
    this.reply = reply;
  }

  @Override
  public void warning(String message) {
    note(message);
  }

  @Override
  public void note(String message) {
    remarks.append(Words.printable(message)).append('\n');
  }

  @Override
  public Cancellation cancellation() {
    return cancellation;
  }

  @Override
  public String spell(String command, Flags next) {
    return PythonCall.spell(command, next);
  }
}
