package org.hexagondiff.batch;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.batch.list.CellChecksum;
import org.hexagondiff.batch.list.Instance;
import org.hexagondiff.batch.list.Meaning;
import org.hexagondiff.batch.results.ResultRow;
import org.hexagondiff.batch.results.RowFingerprint;
import org.hexagondiff.batch.results.RowVerdict;

/** Ties a result to its files' contents and to the options that give it meaning. Thread safe. */
final class Provenance {
  private final FileDigests digests = new FileDigests();

  RowFingerprint of(Instance instance) {
    return new RowFingerprint(
        FileDigests.ofText(Meaning.of(instance.asListed())),
        FileDigests.ofText(Meaning.of(instance)),
        FileDigests.ofText(contents(instance)));
  }

  /** Returns what stands for the contents of a column's file; empty if it names none. */
  String version(Instance instance, String column) {
    if (!instance.has(column)) {
      return "";
    }
    try {
      Path file = instance.file(column);
      return column.equals("first") || column.equals("second")
          ? digests.ofModel(file)
          : digests.of(file);
    } catch (InvalidInputException unusablePath) {
      return FileDigests.UNREADABLE;
    }
  }

  /** Returns whether all the row's files can be read here. */
  boolean isReadable(Instance instance) {
    return !contents(instance).contains(FileDigests.UNREADABLE);
  }

  /** Returns why a saved row does not answer what a batch asks now, as far as is known. */
  Optional<String> changeOnResume(Instance instance, ResultRow row) {
    RowFingerprint saved = row.fingerprint().orElse(null);
    if (saved == null) {
      boolean otherArithmetic =
          row.verdict() != RowVerdict.ERROR && !coversArithmetic(instance, row);
      return otherArithmetic
          ? Optional.of("ran with " + row.cell("arithmetic") + " arithmetic")
          : editedCells(instance, row);
    }
    RowFingerprint now = of(instance);
    if (!saved.asked().equals(now.asked())) {
      return Optional.of(
          saved.listed().equals(now.listed())
              ? "ran with other options"
              : "has changed in the list");
    }
    return otherFiles(instance, saved, now);
  }

  /** The same for a merge, which knows no options, and may run where the files are not. */
  Optional<String> changeOnMerge(Instance instance, ResultRow row) {
    RowFingerprint saved = row.fingerprint().orElse(null);
    if (saved == null) {
      return editedCells(instance, row);
    }
    RowFingerprint now = of(instance);
    if (!saved.listed().equals(now.listed())) {
      return Optional.of("has changed in the list");
    }
    return isReadable(instance) ? otherFiles(instance, saved, now) : Optional.empty();
  }

  private Optional<String> otherFiles(Instance instance, RowFingerprint saved, RowFingerprint now) {
    if (saved.files().equals(now.files())) {
      return Optional.empty();
    }
    List<String> names = new ArrayList<>();
    for (String column : Instance.FILES) {
      if (version(instance, column).contains(FileDigests.UNREADABLE)) {
        return Optional.of("has changed: " + instance.cell(column) + " cannot be read now");
      }
      if (instance.has(column)) {
        names.add(instance.cell(column));
      }
    }
    return Optional.of("has changed: it ran on other contents of " + String.join(" or ", names));
  }

  private static Optional<String> editedCells(Instance instance, ResultRow row) {
    return row.question().isEmpty() || CellChecksum.fits(instance, row.question())
        ? Optional.empty()
        : Optional.of("has changed in the list");
  }

  /** A query may ask for float32 by itself. */
  private static boolean coversArithmetic(Instance instance, ResultRow row) {
    String saved = row.cell("arithmetic");
    String now = instance.has("arithmetic") ? instance.cell("arithmetic") : "real";
    return saved.isEmpty()
        || saved.equalsIgnoreCase(now)
        || (saved.equals("float32") && instance.cell("property").equalsIgnoreCase("spec"));
  }

  private String contents(Instance instance) {
    StringBuilder text = new StringBuilder();
    for (String column : Instance.FILES) {
      if (instance.has(column)) {
        String version = version(instance, column);
        // Only its name tells one missing file from another.
        String name = version.contains(FileDigests.UNREADABLE) ? instance.cell(column) : "";
        text.append(column).append('=').append(version).append(name).append('\n');
      }
    }
    return text.toString();
  }
}
