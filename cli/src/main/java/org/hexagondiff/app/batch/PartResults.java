package org.hexagondiff.app.batch;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import org.hexagondiff.Division;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Options;
import org.hexagondiff.Part;
import org.hexagondiff.Verdict;
import org.hexagondiff.app.ask.Option;
import org.hexagondiff.app.ask.Posed;
import org.hexagondiff.app.ask.RequestListener;
import org.hexagondiff.app.batch.list.Instance;
import org.hexagondiff.app.batch.list.InstanceList;
import org.hexagondiff.app.batch.results.ResultRow;
import org.hexagondiff.app.batch.results.RowVerdict;

/**
 * The parts of a split question with their results, all checked: the parts are unedited, belong to
 * the files as they are now and cover the question, and each result answers its very part.
 */
public final class PartResults {

  private final InstanceList list;
  private final Provenance provenance = new Provenance();
  private final Map<String, Part> parts = new LinkedHashMap<>();
  private final Map<String, ResultRow> results;
  private final Posed posed;
  private final Part whole;

  /** Refuses whatever fails a check. A part may still lack a result. */
  public PartResults(Path folder, List<Path> resultsFiles, RequestListener listener) {
    list = InstanceList.read(SplitFolder.listOf(folder));
    Instance first = list.instances().get(0);
    String version = provenance.version(first);
    readParts();
    posed = new LoadedInputs(List.of(first), provenance).pose(first, listener);
    provenance.requireVersion(first, version);
    whole = posed.whole();
    if (!isCoveredBy(id -> !list.isReplaced(list.named(id, folder)))) {
      throw new InvalidInputException(
          list.file() + ": the parts do not cover the region; a row is missing");
    }
    results = Merger.ofParts(resultsFiles, list, listener);
  }

  /** Sums them up for the whole question. */
  public JoinedVerdict join() {
    List<ResultRow> rows = new ArrayList<>();
    List<String> open = new ArrayList<>();
    int count = 0;
    for (Instance instance : list.instances()) {
      row(instance.id()).ifPresent(rows::add);
      if (!list.isReplaced(instance)) {
        count++;
        if (!isProvedOrWithin(instance.id())) {
          open.add(instance.id());
        }
      }
    }

    Verdict verdict = verdict(rows);
    Division.Caveats caveats = caveats(verdict);
    List<String> notes = new ArrayList<>(caveats.notes());
    Provenance.doubt(rows).ifPresent(doubt -> notes.add(0, doubt + "."));
    caveats = new Division.Caveats(notes, caveats.vacuous());
    return new JoinedVerdict(posed.problem(), verdict, bound(), count, open, rows, caveats);
  }

  /** No part can tell whether a premise is met in some other, which matters only for a proof. */
  private Division.Caveats caveats(Verdict verdict) {
    if (verdict == Verdict.EQUIVALENT) {
      return posed.caveats();
    }
    Options noSearch = Options.defaults().withPart(whole).withTimeout(Duration.ZERO);
    return new Division.Caveats(posed.ask(noSearch).result().notes(), false);
  }

  private Verdict verdict(List<ResultRow> rows) {
    if (rows.stream().anyMatch(row -> row.verdict() == RowVerdict.DIFFERENT)) {
      return Verdict.DIFFERENT;
    }
    return isCoveredBy(this::isProved) ? Verdict.EQUIVALENT : Verdict.UNKNOWN;
  }

  /** A part that was split again is bounded better by its own parts, once they have run. */
  private OptionalDouble bound() {
    Predicate<String> bounded =
        id -> row(id).isPresent() && row(id).get().figure("bound").isPresent();
    Predicate<String> finest =
        bounded.and(id -> isProved(id) || !list.isReplaced(list.named(id, list.file())));
    Predicate<String> used = isCoveredBy(finest) ? finest : bounded;
    return isCoveredBy(used)
        ? parts.keySet().stream()
            .filter(used)
            .mapToDouble(id -> row(id).orElseThrow().figure("bound").orElseThrow())
            .max()
        : OptionalDouble.empty();
  }

  private void readParts() {
    String question = null;
    for (Instance instance : list.instances()) {
      if (!instance.has(Option.PART)) {
        throw new InvalidInputException(
            list.file() + ": the row '" + instance.id() + "' is no part that split has written");
      }
      PartFile file = PartFile.of(instance, provenance);
      String asked = file.release() + " " + file.question();
      if (question != null && !question.equals(asked)) {
        throw new InvalidInputException(
            list.file() + ": " + instance.id() + " is part of another question than the first row");
      }
      question = asked;
      parts.put(instance.id(), file.part());
    }
  }

  private boolean isCoveredBy(Predicate<String> chosen) {
    List<Part> cover = new ArrayList<>();
    parts.forEach(
        (id, part) -> {
          if (chosen.test(id)) {
            cover.add(part);
          }
        });
    return whole.isCoveredBy(cover);
  }

  private boolean isProvedOrWithin(String id) {
    return isProved(id)
        || (id.contains(".") && isProvedOrWithin(id.substring(0, id.lastIndexOf('.'))));
  }

  private boolean isProved(String id) {
    return row(id).isPresent() && row(id).get().verdict() == RowVerdict.EQUIVALENT;
  }

  private Optional<ResultRow> row(String id) {
    return Optional.ofNullable(results.get(id));
  }
}
