package org.hexagondiff.app.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import org.hexagondiff.Arithmetic;
import org.hexagondiff.Difference;
import org.hexagondiff.NetworkPair;
import org.hexagondiff.Norm;
import org.hexagondiff.Options;
import org.hexagondiff.Parting;
import org.hexagondiff.Question;
import org.hexagondiff.Reach;
import org.hexagondiff.Region;
import org.hexagondiff.RegionResult;
import org.hexagondiff.Result;
import org.hexagondiff.Survey;
import org.hexagondiff.Tally;
import org.hexagondiff.Witness;
import org.hexagondiff.app.report.Advice;
import org.hexagondiff.app.report.Answer;
import org.hexagondiff.app.report.Claims;
import org.hexagondiff.app.report.Gated;
import org.hexagondiff.app.report.Numbers;
import org.hexagondiff.app.report.Problem;
import org.hexagondiff.app.report.Release;
import org.hexagondiff.app.report.Words;

/** One page with no script and no outside resource. Sections appear in the order they are added. */
public final class Page {
  private static final String PAGE =
      """
      <!DOCTYPE html>
      <html lang=en>
      <meta charset=utf-8>
      <meta name=viewport content="width=device-width, initial-scale=1">
      <meta http-equiv=Content-Security-Policy
          content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
      <title>{}: {}</title>
      <style>{}</style>
      <header class='{}'>
      <div><p class=hint>{} {}</p><h1>{}</h1><p>{}.</p>{}<div class=figures>{}</div></div>
      <dl>{}</dl>
      </header>
      <main>{}</main>
      </html>""";

  private final Answer answer;
  private final OptionalDouble limit;
  private final Html remarks = new Html();
  private final Html figures = new Html();
  private final Html facts = new Html();
  private final Html sections = new Html();

  /** Starts a page with its headline; the limit is epsilon, if there is one. */
  public Page(Answer answer, OptionalDouble limit) {
    this.answer = answer;
    this.limit = limit;
  }

  /** Adds the interval of the difference to the headline. */
  public void interval(Question question, OptionalDouble found, OptionalDouble bound) {
    figure("found", "Largest difference found" + Claims.measure(question), Numbers.down(found));
    figure("bound", "Proven bound" + Claims.measure(question), Numbers.up(bound));
    epsilon();
  }

  /** Adds the sizes up to which a property holds, and at which it fails, to the headline. */
  public void sizes(String of, String proved, String refuted) {
    figure("proved", "Largest " + of + " proved", proved);
    figure("refuted", "Smallest " + of + " refuted", refuted);
    epsilon();
  }

  private void epsilon() {
    if (limit.isPresent()) {
      figure("limit", "Epsilon", Numbers.typed(limit.getAsDouble()));
    }
  }

  /** Says what the headline is about. */
  public void problem(Problem problem) {
    fact("First", problem.models().firstName());
    fact("Second", problem.models().secondName());
    fact("Region", problem.region());
    fact(
        "Arithmetic",
        problem.arithmetic() == Arithmetic.REAL
            ? "real, with only the rounding that the models spell out"
            : "real, and float32 in any order of summation");
  }

  /** Adds what is needed to read the headline correctly. */
  public void notes(List<String> notes) {
    for (String note : notes) {
      remarks.add("<p><b>Note:</b> {}</p>", note);
    }
  }

  /** Says what can be done about an open question. */
  public void advice(Advice advice) {
    for (Advice.Line line : advice.lines()) {
      remarks.add("<p><b>{}:</b> {}</p>", capitalised(line.name()), line.text());
    }
    if (!advice.command().isEmpty()) {
      remarks.add("<p><code>{}</code></p>", advice.command());
    }
  }

  /** Says where the models part. */
  public void parting(Parting parting) {
    String further = parting.more() == 0 ? "" : " " + Claims.further(parting) + ".";
    remarks.add("<p>{}.{}</p>", capitalised(Claims.parting(parting)), further);
  }

  /** Adds the shares of a gate to the headline. */
  public void gate(Gated gated) {
    Tally tally = gated.gate().tally();
    figure("proved", "Samples that pass", tally.equivalent() + " of " + tally.total());
    figure("limit", "Needed", Integer.toString(gated.gate().needed()));
  }

  /** Adds the answer about each sample. */
  public void samples(Question question, List<Survey.Brief> briefs) {
    sections.add(
        "<section class=wide><h2>Samples</h2>{}</section>", SampleViews.of(question, briefs));
  }

  /** Adds a table across the page. */
  public void table(String title, String hint, List<String> heading, List<List<String>> rows) {
    table(title, hint, heading, List.of(), rows);
  }

  /** The same, with some rows marked as failing and put first. */
  public void table(
      String title,
      String hint,
      List<String> heading,
      List<List<String>> failing,
      List<List<String>> rows) {
    sections.add(
        "<section class=wide><h2>{}</h2><p class=hint>{}</p>{}</section>",
        title,
        hint,
        PlainTable.of(heading, failing, rows));
  }

  /** Adds the plot of one sample's radius search. */
  public void reach(String title, String of, Reach reach) {
    section(title, legend("the " + of), IntervalChart.overSize(reach, limit));
  }

  /** Adds an input, and both networks' outputs there. */
  public void witness(String title, Problem problem, Witness witness, Optional<Region> region)
      throws IOException {
    section(
        title,
        "It lies in the region" + Words.place(witness) + ", and was replayed on both models.",
        WitnessView.input(witness, region, problem.models().first()));
    if (Claims.isAboutClasses(problem.question())) {
      section(
          "Scores at that input",
          "The class that each model picks is marked.",
          WitnessView.scores(witness));
    } else {
      section(
          "Outputs at that input",
          "The one that is furthest apart is marked.",
          WitnessView.outputs(witness));
    }
  }

  /** Adds a line to what the headline is about. */
  public void fact(String name, String value) {
    facts.add("<dt>{}<dd>{}", name, value);
  }

  /** Adds intervals across the page; the subject says what each row is. */
  public void intervals(String title, String subject, List<Difference> rows) {
    sections.add(
        "<section class=wide><h2>{}</h2>{}</section>",
        title,
        IntervalTable.of(subject, rows, limit));
  }

  /** Says which sample the following sections are about. */
  public void worstSample(int index, Answer itsAnswer) {
    sections.add(
        "<div class=wide><h2>The worst sample, number {}: {}</h2><p>{}.</p></div>",
        index,
        itsAnswer.word(),
        capitalised(itsAnswer.statement()));
  }

  /** Adds the sections on one search; {@code measured} says whether its figures are of interest. */
  public void regionResult(Problem problem, RegionResult run, boolean measured, Options limits)
      throws IOException {
    NetworkPair pair = problem.models().pair();
    Result result = run.result();
    Optional<Witness> worst = result.worst();
    if (worst.isPresent()) {
      String title =
          result.counterexample().isPresent() ? "Counterexample" : "The worst input found";
      witness(title, problem, worst.get(), run.region());
    }
    if (measured && (result.found().isPresent() || result.bound().isPresent())) {
      List<Difference> outputs = new ArrayList<>();
      for (Difference output : result.outputs()) {
        String name = problem.models().first().output(outputs.size()).toString();
        outputs.add(new Difference(name, output.found(), output.bound()));
      }
      boolean each = problem.question().norm() == Norm.LINF;
      section(
          "Difference per output",
          "The true maximum over the region lies between the two figures.",
          IntervalTable.of("Output", outputs, each ? limit : OptionalDouble.empty()));
    }
    if (run.region().isPresent() && pair.isMatched() && result.undefined().isEmpty()) {
      Region region = run.region().get();
      double[] input = worst.map(Witness::input).orElseGet(() -> centre(region));
      section(
          "Difference layer by layer",
          "Going into each layer that both models have: found at "
              + (worst.isPresent() ? "the input above" : "the region's centre")
              + ", and a quick bound in real numbers, which the search may have bettered.",
          IntervalTable.of(
              "Layer", pair.layerDifferences(region, input, limits), OptionalDouble.empty()));
    }
    if (measured && run.history().size() > 1 && result.bound().isPresent()) {
      section("The bound over time", legend("time"), IntervalChart.overTime(run.history(), limit));
    }
  }

  private static Html legend(String against) {
    return new Html()
        .add("<i class='key bound'></i>The proven bound and")
        .add("<i class='key found'></i>the difference found, against {}.", against);
  }

  /** Returns the page. */
  public String html() throws IOException {
    String word = answer.word();
    return new Html()
        .add(
            PAGE,
            Release.NAME,
            word,
            style(),
            word,
            Release.NAME,
            Release.VERSION,
            capitalised(word),
            capitalised(answer.statement()),
            remarks,
            figures,
            facts,
            sections)
        .toString();
  }

  private void figure(String style, String name, String value) {
    figures.add("<p><b>{}</b><i class='key {}'></i>{}</p>", value, style, name);
  }

  private void section(String title, Object hint, Html body) {
    sections.add("<section><h2>{}</h2><p class=hint>{}</p>{}</section>", title, hint, body);
  }

  private static double[] centre(Region region) {
    double[] lower = region.lower(0);
    double[] upper = region.upper(0);
    double[] centre = new double[lower.length];
    Arrays.setAll(centre, i -> lower[i] / 2 + upper[i] / 2);
    return centre;
  }

  /** Returns a text as it begins a line. A tensor's name, as in {@code output[3]}, stays. */
  public static String capitalised(String text) {
    return text.split(" ", 2)[0].contains("[")
        ? text
        : Character.toUpperCase(text.charAt(0)) + text.substring(1);
  }

  private static Html style() throws IOException {
    try (InputStream css = Objects.requireNonNull(Page.class.getResourceAsStream("report.css"))) {
      return new Html().add(new String(css.readAllBytes(), UTF_8));
    }
  }
}
