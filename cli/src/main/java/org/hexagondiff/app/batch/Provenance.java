package org.hexagondiff.app.batch;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.app.ask.Option;
import org.hexagondiff.app.batch.list.CanonicalRow;
import org.hexagondiff.app.batch.list.CellChecksum;
import org.hexagondiff.app.batch.list.Instance;
import org.hexagondiff.app.batch.results.ResultRow;
import org.hexagondiff.app.batch.results.RowFingerprint;
import org.hexagondiff.app.batch.results.RowVerdict;

/** Ties a result to its files' contents and to the options that give it meaning. Thread safe. */
final class Provenance {
  private final FileDigests digests = new FileDigests();

  RowFingerprint of(Instance instance) {
    Instance listed = instance.asListed();
    return new RowFingerprint(
        FileDigests.ofText(CanonicalRow.of(listed)),
        FileDigests.ofText(CanonicalRow.of(instance) + contents(instance, instance::isOverridden)),
        FileDigests.ofText(contents(listed, column -> true)));
  }

  /** Returns a hash of what the row asks and of its files, apart from which part it is. */
  String ofWholeQuestion(Instance instance) {
    return FileDigests.ofText(CanonicalRow.of(instance))
        + FileDigests.ofText(contents(instance, column -> column != Option.PART));
  }

  /** Refuses a row with a file that cannot be read, by that file's name. */
  void requireReadable(Instance instance) {
    for (Option column : Option.COLUMNS) {
      if (column.namesFiles() && version(instance, column).contains(FileDigests.UNREADABLE)) {
        throw new InvalidInputException(
            instance.id() + ": " + instance.text(column) + " cannot be read");
      }
    }
  }

  /** Returns what stands for the contents of a column's files; empty if it names none. */
  String version(Instance instance, Option column) {
    List<String> versions = new ArrayList<>();
    try {
      for (Path file : instance.files(column)) {
        versions.add(column.kind == Option.Kind.MODEL ? digests.ofModel(file) : digests.of(file));
      }
    } catch (InvalidInputException | InvalidPathException malformed) {
      return FileDigests.UNREADABLE;
    }
    return String.join(" ", versions);
  }

  /** Returns whether all the row's files can be read here. */
  boolean isReadable(Instance instance) {
    return !contents(instance, column -> true).contains(FileDigests.UNREADABLE);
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
    for (Option column : Option.COLUMNS) {
      String version = column.namesFiles() ? version(instance, column) : "";
      if (version.contains(FileDigests.UNREADABLE)) {
        return Optional.of("has changed: " + instance.text(column) + " cannot be read now");
      }
      if (!version.isEmpty()) {
        names.add(instance.text(column));
      }
    }
    return Optional.of("has changed: it ran on other contents of " + String.join(" or ", names));
  }

  private static Optional<String> editedCells(Instance instance, ResultRow row) {
    if (!CellChecksum.suffices(instance)) {
      return Optional.of("has no fingerprint, so it cannot be told whether it asked the same");
    }
    return row.question().isEmpty() || CellChecksum.fits(instance, row.question())
        ? Optional.empty()
        : Optional.of("has changed in the list");
  }

  /** A query may ask for float32 by itself. */
  private static boolean coversArithmetic(Instance instance, ResultRow row) {
    String saved = row.cell("arithmetic");
    String now = instance.has(Option.ARITHMETIC) ? instance.text(Option.ARITHMETIC) : "real";
    return saved.isEmpty()
        || saved.equalsIgnoreCase(now)
        || (saved.equals("float32") && instance.property().equals("spec"));
  }

  private String contents(Instance instance, Predicate<Option> included) {
    StringBuilder text = new StringBuilder();
    for (Option column : Option.COLUMNS) {
      String version =
          column.namesFiles() && included.test(column) ? version(instance, column) : "";
      if (!version.isEmpty()) {
        // Only its name tells one missing file from another.
        String name = version.contains(FileDigests.UNREADABLE) ? instance.text(column) : "";
        text.append(column.title).append('=').append(version).append(name).append('\n');
      }
    }
    return text.toString();
  }
}
