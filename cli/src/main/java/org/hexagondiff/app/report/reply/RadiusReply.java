package org.hexagondiff.app.report.reply;

import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import org.hexagondiff.Reach;
import org.hexagondiff.Region;
import org.hexagondiff.app.report.Advice;
import org.hexagondiff.app.report.Answer;
import org.hexagondiff.app.report.Claims;
import org.hexagondiff.app.report.Numbers;
import org.hexagondiff.app.report.Problem;
import org.hexagondiff.app.report.Words;
import org.hexagondiff.app.report.html.Page;
import org.hexagondiff.app.report.json.Json;
import org.hexagondiff.app.report.text.ResultText;
import org.jspecify.annotations.Nullable;

/** The reply of {@code radius} about all samples together, gathered as their lines come. */
public final class RadiusReply implements Reply {
  private static final int MAX_PLOTS = 6;

  private final Problem problem;
  private final String of;
  private final int total;
  private final BiFunction<Integer, Double, Region> regions;
  private final List<List<String>> rows = new ArrayList<>();

  /** Those of the samples around which nothing is proved. */
  private final List<List<String>> failing = new ArrayList<>();

  /** Those with the smallest proved sizes, in rising order. */
  private final List<ReachLine> weakest = new ArrayList<>();

  private final Map<String, Integer> notes = new LinkedHashMap<>();
  private List<String> leftOut = List.of();
  private Optional<Advice> advice = Optional.empty();
  private @Nullable ReachLine firstRefuted;
  private int vacuous;
  private int proved;
  private int refutedOutright;
  private long subproblems;

  /**
   * Starts a reply on so many samples; {@code of} is radius, shift or scale, and {@code regions}
   * gives a sample's at such a size.
   */
  public RadiusReply(
      Problem problem, String of, int total, BiFunction<Integer, Double, Region> regions) {
    this.regions = regions;
    this.problem = problem;
    this.of = of;
    this.total = total;
  }

  /** Takes the next sample's answer, with the advice on it if nothing is known of the sample. */
  public void add(ReachLine line, Optional<Advice> itsAdvice) {
    Reach reach = line.reach();
    advice = advice.or(() -> itsAdvice);
    leftOut = reach.widest().leftOut();
    vacuous += reach.widest().vacuous() ? 1 : 0;
    for (String note : reach.widest().notes()) {
      notes.merge(note, 1, Integer::sum);
    }
    (line.fails() ? failing : rows).add(line.cells());
    subproblems += reach.subproblems();
    proved += reach.proved().isPresent() ? 1 : 0;
    refutedOutright += reach.refuted().orElse(1) == 0 ? 1 : 0;
    if (reach.refuted().isPresent()
        && reach.refuted().getAsDouble() < refuted().orElse(Double.POSITIVE_INFINITY)) {
      firstRefuted = line;
    }
    weakest.add(line);
    weakest.sort(Comparator.comparingDouble(each -> each.reach().proved().orElse(-1)));
    if (weakest.size() > MAX_PLOTS) {
      weakest.remove(MAX_PLOTS);
    }
  }

  /** The size up to which the property holds around every sample. */
  private OptionalDouble proved() {
    return proved == total ? weakest.get(0).reach().proved() : OptionalDouble.empty();
  }

  private OptionalDouble refuted() {
    return firstRefuted == null ? OptionalDouble.empty() : firstRefuted.reach().refuted();
  }

  @Override
  public Answer answer() {
    int open = total - proved - refutedOutright;
    StringJoiner statement = new StringJoiner("; ");
    if (proved().isPresent() && weakest.get(0).reach().widest().evaluated()) {
      statement.add("evaluated or proved at every sample itself, up to a " + of + " of 0");
    } else if (proved().isPresent()) {
      statement.add("proved around every sample up to a " + of + " of " + Numbers.size(proved()));
    } else {
      statement.add("proved around " + proved + " of " + Numbers.count(total, "sample", "samples"));
    }
    if (firstRefuted == null) {
      statement.add("no counterexample was found");
    } else {
      String size = refutedOutright > 0 ? "itself" : "at " + Numbers.size(refuted());
      statement.add("refuted for sample " + firstRefuted.sample() + " " + size);
    }
    if (open > 0) {
      statement.add("nothing is known of " + open + ", not even at a " + of + " of 0");
    }
    statement.add("the property is that " + Claims.claim(problem.question()));
    return new Answer(open > 0 ? Answer.Kind.UNKNOWN : Answer.Kind.BOUNDED, statement.toString());
  }

  @Override
  public void print(PrintStream out) {
    ResultText text = new ResultText(out, problem);
    text.headline(answer(), Words.notes(notes, total));
    advice.ifPresent(text::advice);
  }

  @Override
  public void write(Json json) throws IOException {
    json.generator().writeStringField("of", of);
    json.number("proved", proved());
    json.number("refuted", refuted());
    json.generator().writeNumberField("subproblems", subproblems);
    json.remarks(vacuous == total, leftOut, Words.notes(notes, total));
    if (advice.isPresent()) {
      json.outlook(advice.get().outlook());
      json.next(advice.get());
    }
    json.problem(problem);
  }

  @Override
  public String html() throws IOException {
    Page page = new Page(answer(), Claims.limit(problem.question()));
    page.notes(Words.notes(notes, total));
    advice.ifPresent(page::advice);
    page.sizes(of, Numbers.size(proved()), Numbers.size(refuted()));
    page.problem(problem);
    page.table(
        "Samples",
        "The largest " + of + " proved, and the smallest with a counterexample.",
        List.of("Sample", "Proved", "Refuted", "Remark"),
        failing,
        rows);
    for (ReachLine line : weakest) {
      page.reach("Sample " + line.sample(), of, line.reach());
    }
    if (firstRefuted != null) {
      page.witness(
          "The counterexample for sample " + firstRefuted.sample(),
          problem,
          firstRefuted.reach().counterexample().orElseThrow(),
          Optional.of(regions.apply(firstRefuted.sample(), refuted().orElseThrow())));
    }
    return page.html();
  }
}
