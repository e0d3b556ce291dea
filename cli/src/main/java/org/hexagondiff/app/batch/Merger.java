package org.hexagondiff.app.batch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.app.ask.Flags;
import org.hexagondiff.app.ask.RequestListener;
import org.hexagondiff.app.batch.list.Instance;
import org.hexagondiff.app.batch.list.InstanceList;
import org.hexagondiff.app.batch.results.ResultRow;
import org.hexagondiff.app.batch.results.ResultsFile;
import org.hexagondiff.app.batch.results.RowConsistency;
import org.hexagondiff.app.batch.results.RowFingerprint;
import org.hexagondiff.app.batch.results.RowVerdict;
import org.hexagondiff.app.batch.results.SavedResults;
import org.hexagondiff.app.report.Numbers;
import org.jspecify.annotations.Nullable;

/** Joins results files. They may overlap, as when the number of shards has changed. */
public final class Merger {
  private record Found(ResultRow row, Path file) {}

  private final Optional<InstanceList> list;
  private final RequestListener listener;
  private final Provenance provenance = new Provenance();
  private final Set<String> columns = new LinkedHashSet<>(ResultRow.COLUMNS);
  private final Map<String, Found> byId = new LinkedHashMap<>();
  private final Flags overrides;

  /**
   * Whether the rows add up to one proof, so that each must be tied to its files, and come once.
   */
  private final boolean parts;

  private int unchecked;
  private int untied;

  /** A file whose rows ran under options that replaced cells, and one whose rows did not. */
  private @Nullable Path overridden;

  private @Nullable Path plain;

  private Merger(
      Optional<InstanceList> list, Flags overrides, boolean parts, RequestListener listener) {
    this.list = list;
    this.parts = parts;
    this.overrides = overrides;
    this.listener = listener;
  }

  /**
   * Writes the rows to a new file. With their list, keeps its order and checks them against it.
   *
   * @param overrides the options with which the batches replaced the list's cells
   */
  public static Coverage merge(
      List<Path> files,
      Optional<InstanceList> list,
      Flags overrides,
      Path out,
      RequestListener listener)
      throws IOException {
    Merger merger = new Merger(list, overrides, false, listener);
    for (Path file : files) {
      merger.read(file);
    }
    if (list.isEmpty() && merger.overridden != null) {
      String doubt = merger.overridden + " ran with options that replace the list's cells";
      if (merger.plain != null) {
        throw new InvalidInputException(
            doubt + ", and " + merger.plain + " did not; give --instances and those options");
      }
      listener.note(doubt + "; give --instances and those options to check them");
    }
    if (merger.untied > 0) {
      listener.warning(
          Numbers.count(merger.untied, "row has", "rows have")
              + " no fingerprint, and such a row is no proof of what the list and its files say now");
    }
    if (merger.unchecked > 0) {
      listener.note(
          "the files of "
              + Numbers.count(merger.unchecked, "row", "rows")
              + " cannot be read here, so a change in them goes unnoticed");
    }
    Coverage coverage = merger.coverage();
    Provenance.doubt(coverage.rows()).ifPresent(listener::warning);
    merger.write(out, coverage.rows());

    return coverage;
  }

  /** Returns the results of a split question's parts, by id. */
  static Map<String, ResultRow> ofParts(
      List<Path> files, InstanceList list, RequestListener listener) {
    Merger merger = new Merger(Optional.of(list), new Flags(), true, listener);
    files.forEach(merger::read);
    Map<String, ResultRow> rows = new HashMap<>();
    merger.byId.forEach((id, found) -> rows.put(id, found.row));
    return rows;
  }

  private void read(Path file) {
    SavedResults saved = SavedResults.read(file);
    if (saved.torn()) {
      listener.warning(file + ": leaving out the last line, which is unfinished");
    }
    columns.addAll(saved.columns());
    Set<String> earlier = new LinkedHashSet<>();
    int repeated = 0;
    Set<Boolean> overriding = new HashSet<>();
    for (ResultRow row : saved.rows()) {
      row.fingerprint().ifPresent(each -> overriding.add(!each.listed().equals(each.asked())));
      Found found = new Found(checked(row, file), file);
      Found other = byId.putIfAbsent(row.id(), found);
      if (other != null) {
        repeated++;
        earlier.add(other.file.toString());
        byId.put(row.id(), better(other, found));
      }
    }
    if (overriding.contains(true)) {
      overridden = file;
    } else if (!overriding.isEmpty()) {
      plain = file;
    }
    if (repeated > 0) {
      String share = repeated + " of its " + saved.rows().size() + " rows";
      String hint = repeated == saved.rows().size() ? "; is it the same shard twice?" : "";
      listener.warning(file + ": " + share + " are also in " + String.join(", ", earlier) + hint);
    }
  }

  private ResultRow checked(ResultRow row, Path file) {
    boolean tied = row.fingerprint().isPresent();
    // An error claims nothing, and a resumed batch runs it again.
    boolean claims = row.verdict() != RowVerdict.ERROR;
    untied += claims && !tied ? 1 : 0;
    if (list.isEmpty()) {
      refuse(row, file, RowConsistency.contradiction(row, OptionalDouble.empty()));
      return row;
    }
    Instance instance = list.get().named(row.id(), file).with(overrides);
    if (claims && (parts || (tied && provenance.unreadable(instance).isEmpty()))) {
      refuse(row, file, provenance.objection(instance, row));
    } else if (claims) {
      unchecked += tied ? 1 : 0;
      refuse(row, file, provenance.objectionWithoutFiles(instance, row));
    }
    return row.with("expected", instance.expected());
  }

  private static void refuse(ResultRow row, Path file, Optional<String> objection) {
    if (objection.isPresent()) {
      throw new InvalidInputException(
          (file + ": the row '" + row.id() + "' " + objection.get())
              + "; run it again with --resume --rerun-changed");
    }
  }

  /** A decided row wins over an unknown one, that over an error, and a tied one over its equal. */
  private Found better(Found earlier, Found later) {
    RowVerdict before = earlier.row.verdict();
    RowVerdict now = later.row.verdict();
    String start = later.file + ": the row '" + later.row.id() + "' ";
    Optional<RowFingerprint> one = earlier.row.fingerprint();
    Optional<RowFingerprint> other = later.row.fingerprint();
    boolean differ = one.isPresent() && other.isPresent() && !one.get().sameQuestion(other.get());

    if (differ && before != RowVerdict.ERROR && now != RowVerdict.ERROR) {
      throw new InvalidInputException(
          start + "answers another question in " + earlier.file + ", or one about other files");
    }
    // What this release says, be it a refusal, corrects what an earlier one said.
    if (one.isPresent()
        && other.isPresent()
        && !differ
        && one.get().revision() != other.get().revision()) {
      return one.get().revision() < other.get().revision() ? later : earlier;
    }
    if (now.isDecided() && before.isDecided() && parts) {
      throw new InvalidInputException(
          start
              + "is repeated from "
              + earlier.file
              + "; give each shard once, or merge them first");
    }
    if (now.isDecided() && before.isDecided() && now != before) {
      throw new InvalidInputException(
          start + "is " + now.word() + ", but " + before.word() + " in " + earlier.file);
    }
    return now.compareTo(before) < 0 || (now == before && one.isEmpty()) ? later : earlier;
  }

  private Coverage coverage() {
    List<ResultRow> rows = new ArrayList<>();
    if (list.isEmpty()) {
      byId.values().forEach(found -> rows.add(found.row));
      return new Coverage(rows, List.of());
    }
    for (Instance instance : list.get().instances()) {
      Found found = byId.get(instance.id());
      if (found != null) {
        rows.add(found.row);
      }
    }
    return Coverage.of(list.get().shard("1/1", overrides), rows);
  }

  private void write(Path out, List<ResultRow> rows) throws IOException {
    columns.remove("");
    try (ResultsFile results =
        ResultsFile.create(out, List.copyOf(columns), "remove it, or name another")) {
      results.start(List.of());
      for (ResultRow row : rows) {
        results.append(row);
      }
    } catch (IOException e) {
      // Half a merge would pass for a whole one, and the parts still hold every row.
      Files.deleteIfExists(out);
      throw e;
    }
  }
}
