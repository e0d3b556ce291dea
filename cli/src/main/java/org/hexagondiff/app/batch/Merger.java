package org.hexagondiff.app.batch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.app.batch.list.Instance;
import org.hexagondiff.app.batch.list.InstanceList;
import org.hexagondiff.app.batch.results.ResultRow;
import org.hexagondiff.app.batch.results.ResultsFile;
import org.hexagondiff.app.batch.results.RowVerdict;
import org.hexagondiff.app.batch.results.SavedResults;
import org.hexagondiff.app.report.Numbers;

/** Joins results files. They may overlap, as when the number of shards has changed. */
public final class Merger {
  private record Found(ResultRow row, Path file) {}

  private final Optional<InstanceList> list;
  private final BatchLog log;
  private final Provenance provenance = new Provenance();
  private final Set<String> columns = new LinkedHashSet<>(ResultRow.COLUMNS);
  private final Map<String, Found> byId = new LinkedHashMap<>();
  private int unchecked;

  private Merger(Optional<InstanceList> list, BatchLog log) {
    this.list = list;
    this.log = log;
  }

  /** Writes the rows to a new file. With their list, keeps its order and checks them against it. */
  public static Coverage merge(
      List<Path> files, Optional<InstanceList> list, Path out, BatchLog log) throws IOException {
    Merger merger = new Merger(list, log);
    for (Path file : files) {
      merger.read(file);
    }
    if (merger.unchecked > 0) {
      log.note(
          "the files of "
              + Numbers.count(merger.unchecked, "row", "rows")
              + " cannot be read here, so a change in them goes unnoticed");
    }
    Coverage coverage = merger.coverage();
    merger.write(out, coverage.rows());
    for (ResultRow row : coverage.rows()) {
      log.finished(row);
    }
    return coverage;
  }

  private void read(Path file) {
    SavedResults saved = SavedResults.read(file);
    if (saved.torn()) {
      log.warning(file + ": leaving out the last line, which is unfinished");
    }
    columns.addAll(saved.columns());
    Set<String> earlier = new LinkedHashSet<>();
    int repeated = 0;
    for (ResultRow row : saved.rows()) {
      Found found = new Found(list.isPresent() ? checked(row, file, list.get()) : row, file);
      Found other = byId.putIfAbsent(row.id(), found);
      if (other != null) {
        repeated++;
        earlier.add(other.file.toString());
        byId.put(row.id(), better(other, found));
      }
    }
    if (repeated > 0) {
      log.warning(
          (file
                  + ": "
                  + repeated
                  + " of its "
                  + saved.rows().size()
                  + " rows are also in "
                  + String.join(", ", earlier))
              + (repeated == saved.rows().size() ? "; is it the same shard twice?" : ""));
    }
  }

  private ResultRow checked(ResultRow row, Path file, InstanceList list) {
    Instance instance = list.named(row.id(), file);
    Optional<String> change = provenance.changeOnMerge(instance, row);
    // An error claims nothing, and a resumed batch runs it again.
    if (change.isPresent() && row.verdict() != RowVerdict.ERROR) {
      throw new InvalidInputException(
          file
              + ": the row '"
              + row.id()
              + "' "
              + change.get()
              + "; run it again with --resume --rerun-changed");
    }
    unchecked += row.verdict() == RowVerdict.ERROR || provenance.isReadable(instance) ? 0 : 1;
    return row.with("expected", instance.expected());
  }

  /** A decided row wins over an unknown one, and that over an error. */
  private Found better(Found earlier, Found later) {
    RowVerdict before = earlier.row.verdict();
    RowVerdict now = later.row.verdict();
    String start = later.file + ": the row '" + later.row.id() + "' ";
    if (before != RowVerdict.ERROR
        && now != RowVerdict.ERROR
        && !sameQuestion(earlier.row, later.row)) {
      throw new InvalidInputException(
          start + "answers another question in " + earlier.file + ", or one about other files");
    }
    if (now.isDecided() && before.isDecided() && now != before) {
      throw new InvalidInputException(
          start + "is " + now.word() + ", but " + before.word() + " in " + earlier.file);
    }
    return now.compareTo(before) < 0 ? later : earlier;
  }

  private boolean sameQuestion(ResultRow one, ResultRow other) {
    if (one.fingerprint().isPresent() && other.fingerprint().isPresent()) {
      return one.fingerprint().get().sameQuestion(other.fingerprint().get());
    }
    // A list has vouched for both rows' cells, in whatever spelling.
    boolean comparable =
        list.isEmpty() && one.question().startsWith("q") && other.question().startsWith("q");
    return agree(one.cell("arithmetic"), other.cell("arithmetic"))
        && (!comparable || one.question().equals(other.question()));
  }

  private static boolean agree(String cell, String other) {
    return cell.isEmpty() || other.isEmpty() || cell.equals(other);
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
    List<Instance> needed = new ArrayList<>(list.get().instances());
    needed.removeIf(list.get()::isReplaced);
    return Coverage.of(needed, rows);
  }

  private void write(Path out, List<ResultRow> rows) throws IOException {
    columns.remove("");
    try (ResultsFile results =
        ResultsFile.create(out, List.copyOf(columns), "remove it, or name another")) {
      results.start();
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
