package org.hexagondiff.app.report.html;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.hexagondiff.Difference;
import org.hexagondiff.Question;
import org.hexagondiff.Survey;
import org.hexagondiff.Verdict;
import org.hexagondiff.app.report.Answer;
import org.hexagondiff.app.report.Claims;
import org.hexagondiff.app.report.Words;

/** Shows the answers about many samples, those that fail first. */
final class SampleViews {
  private static final int MAX_ROWS = 200;
  private static final int MAX_NUMBERS = 2000;

  private static final List<Answer.Kind> ORDER =
      List.of(
          Answer.Kind.DIFFERENT, Answer.Kind.UNKNOWN, Answer.Kind.EQUIVALENT, Answer.Kind.BOUNDED);

  private SampleViews() {}

  static Html of(Question question, List<Survey.Brief> briefs) {
    if (Claims.isAboutClasses(question)) {
      return numbers(question, briefs);
    }
    List<Survey.Brief> sorted = new ArrayList<>(briefs);
    Comparator<Survey.Brief> byKind =
        Comparator.comparingInt(brief -> ORDER.indexOf(kind(question, brief)));
    sorted.sort(byKind.thenComparingDouble(brief -> -severity(brief)));
    List<Difference> rows = new ArrayList<>();
    List<Answer.Kind> kinds = new ArrayList<>();
    for (Survey.Brief brief : sorted.subList(0, Math.min(sorted.size(), MAX_ROWS))) {
      rows.add(new Difference(Integer.toString(brief.index()), brief.found(), brief.bound()));
      kinds.add(kind(question, brief));
    }
    String which = rows.size() < briefs.size() ? rows.size() + " of " + briefs.size() + ", t" : "T";
    return new Html()
        .add("<p class=hint>{}he worst first.</p>", which)
        .add("{}", IntervalTable.of("Sample", rows, kinds, Claims.limit(question)));
  }

  /** How far the outputs are apart says nothing about a class, so numbers are all there is. */
  private static Html numbers(Question question, List<Survey.Brief> briefs) {
    Html html = new Html();
    for (Answer.Kind kind : ORDER) {
      List<Survey.Brief> those =
          briefs.stream().filter(brief -> kind(question, brief) == kind).toList();
      if (!those.isEmpty()) {
        String word = Words.of(kind);
        html.add("<p class='numbers {}'><b>{} {}</b>", word, those.size(), word);
        those.stream().limit(MAX_NUMBERS).forEach(brief -> html.add("<i>{}</i>", brief.index()));
        html.add("{}</p>", those.size() > MAX_NUMBERS ? "and more" : "");
      }
    }
    return html;
  }

  /** The figure by which {@link Survey#worst} chooses among equal verdicts. */
  private static double severity(Survey.Brief brief) {
    return (brief.verdict() == Verdict.DIFFERENT ? brief.found() : brief.bound())
        .orElse(Double.MAX_VALUE);
  }

  private static Answer.Kind kind(Question question, Survey.Brief brief) {
    return Claims.kind(question, brief.verdict(), brief.bound());
  }
}
