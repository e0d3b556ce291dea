package org.hexagondiff.app.batch;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Network;
import org.hexagondiff.app.ask.ModelFlags;
import org.hexagondiff.app.ask.Option;
import org.hexagondiff.app.batch.list.CanonicalRow;
import org.hexagondiff.app.batch.list.Instance;
import org.hexagondiff.app.batch.results.ResultRow;
import org.hexagondiff.app.batch.results.RowConsistency;
import org.hexagondiff.app.batch.results.RowFingerprint;
import org.hexagondiff.app.batch.results.RowVerdict;
import org.hexagondiff.app.report.Numbers;

/** Ties a result to its files' contents and to the options that give it meaning. Thread safe. */
final class Provenance {
  private final FileDigests digests = new FileDigests();

  RowFingerprint of(Instance instance) {
    Instance listed = instance.asListed();
    return new RowFingerprint(
        RowFingerprint.REVISION,
        FileDigests.ofText(CanonicalRow.of(listed)),
        FileDigests.ofText(asked(instance)),
        FileDigests.ofText(contents(listed, column -> true)));
  }

  /** Returns a hash of what the row asks and of its files, apart from which part it is. */
  String ofWholeQuestion(Instance instance) {
    return FileDigests.ofText(CanonicalRow.of(instance)) + ofWholeFiles(instance);
  }

  /** Returns whether a stored {@link #ofWholeQuestion} stands for the row's. */
  boolean isWholeQuestion(String hash, Instance instance) {
    return hash.length() == 2 * RowFingerprint.DIGITS
        && answersAsStandard(hash.substring(0, RowFingerprint.DIGITS), CanonicalRow.of(instance))
        && hash.endsWith(ofWholeFiles(instance));
  }

  /** Returns what changes whenever a file of the column is written, even back to what it was. */
  String version(Instance instance, Option column) {
    return describe(instance, column, FileDigests::stamp);
  }

  /** The same for all the row's files. Take it before they are hashed or read. */
  String version(Instance instance) {
    StringBuilder all = new StringBuilder();
    for (Option column : Option.COLUMNS) {
      all.append(version(instance, column));
    }
    return all.toString();
  }

  /** Makes sure that what was hashed since that version is also what was read. */
  void requireVersion(Instance instance, String version) {
    if (!version(instance).equals(version)) {
      throw new InvalidInputException("one of the files changed while it was read");
    }
  }

  /** Returns what must be said if some of the rows are answers that this release may not give. */
  static Optional<String> doubt(Collection<ResultRow> rows) {
    int earlier = 0;
    for (ResultRow row : rows) {
      earlier += row.isFromEarlierRelease() && row.verdict() != RowVerdict.ERROR ? 1 : 0;
    }
    return earlier == 0
        ? Optional.empty()
        : Optional.of(
            Numbers.count(earlier, "row is", "rows are")
                + " from an earlier release, which gave some wrong verdicts, and not confirmed by"
                + " this one; batch --resume --rerun-changed runs such rows again");
  }

  /** Returns one of the row's files that cannot be read here, as the row names it. */
  Optional<String> unreadable(Instance instance) {
    for (Option column : Option.COLUMNS) {
      if (describe(instance, column, digests::of).contains(FileDigests.UNREADABLE)) {
        return Optional.of(instance.text(column));
      }
    }
    return Optional.empty();
  }

  /** Returns why a saved row is no answer to the instance, as the end of a sentence on the row. */
  Optional<String> objection(Instance instance, ResultRow row) {
    if (row.fingerprint().isEmpty()) {
      return Optional.of("has no fingerprint, so it cannot be told what it answers");
    }
    return otherQuestion(instance, row)
        .or(() -> otherFiles(instance, row))
        .or(() -> fewerRuntimes(instance, row))
        .or(() -> RowConsistency.contradiction(row, instance.epsilon()));
  }

  /** The same as far as it can be told without the files, and for a row without a fingerprint. */
  Optional<String> objectionWithoutFiles(Instance instance, ResultRow row) {
    return otherQuestion(instance, row)
        .or(() -> RowConsistency.contradiction(row, instance.epsilon()));
  }

  private Optional<String> otherQuestion(Instance instance, ResultRow row) {
    RowFingerprint saved = row.fingerprint().orElse(null);
    if (saved == null
        || answers(saved.asked(), asked(instance))
        || (row.isFromEarlierRelease() && answersAsStandard(saved.asked(), asked(instance)))) {
      return Optional.empty();
    }
    return Optional.of(
        answers(saved.listed(), CanonicalRow.of(instance.asListed()))
            ? "ran with other options than are given here"
            : "has changed in the list");
  }

  /** Release 0.1.0 proved only what the standard defines. */
  private static Optional<String> fewerRuntimes(Instance instance, ResultRow row) {
    if (!row.isFromEarlierRelease()
        || row.verdict() != RowVerdict.EQUIVALENT
        || instance.has(Option.RUNTIME)) {
      return Optional.empty();
    }
    try {
      Network first = ModelFlags.load(instance.flags(), instance.file(Option.FIRST));
      boolean depends =
          first.dependsOnRuntime()
              || (instance.has(Option.SECOND)
                  && ModelFlags.loadSecond(instance.flags(), instance.file(Option.SECOND), first)
                      .dependsOnRuntime());
      return depends
          ? Optional.of("is proved for the runtime standard alone, which is not named here")
          : Optional.empty();
    } catch (InvalidInputException refused) {
      return Optional.of("is about a model that this release refuses");
    }
  }

  private Optional<String> otherFiles(Instance instance, ResultRow row) {
    if (row.fingerprint().orElseThrow().files().equals(of(instance).files())) {
      return Optional.empty();
    }
    Optional<String> lost = unreadable(instance);
    if (lost.isPresent()) {
      return Optional.of("has changed: " + lost.get() + " cannot be read now");
    }
    StringJoiner names = new StringJoiner(" or ", "has changed: it ran on other contents of ", "");
    for (Option column : Option.COLUMNS) {
      if (!instance.files(column).isEmpty()) {
        names.add(instance.text(column));
      }
    }
    return Optional.of(names.toString());
  }

  /** A verdict for which no arithmetic was named holds in real arithmetic, but not conversely. */
  private static boolean answers(String hash, String question) {
    return hash.equals(FileDigests.ofText(question))
        || hash.equals(FileDigests.ofText(question.replace("arithmetic=real\n", "")));
  }

  /** The same for a hash from before runtimes had names, which then meant the standard. */
  private static boolean answersAsStandard(String hash, String question) {
    return answers(hash, question) || answers(hash, question.replace("runtime=standard\n", ""));
  }

  private String asked(Instance instance) {
    return CanonicalRow.of(instance) + contents(instance, instance::isOverridden);
  }

  private String ofWholeFiles(Instance instance) {
    return FileDigests.ofText(contents(instance, column -> column != Option.PART));
  }

  private String contents(Instance instance, Predicate<Option> included) {
    StringBuilder text = new StringBuilder();
    for (Option column : Option.COLUMNS) {
      String digest = included.test(column) ? describe(instance, column, digests::of) : "";
      if (!digest.isEmpty()) {
        // Only its name tells one missing file from another.
        String name = digest.contains(FileDigests.UNREADABLE) ? instance.text(column) : "";
        text.append(column.title).append('=').append(digest).append(name).append('\n');
      }
    }
    return text.toString();
  }

  /** Describes each file of a column, a model with its weight files; empty if it names none. */
  private String describe(Instance instance, Option column, Function<Path, String> description) {
    StringJoiner all = new StringJoiner(" ");
    try {
      for (Path file : instance.files(column)) {
        StringJoiner parts = new StringJoiner("+").add(description.apply(file));
        if (column.kind == Option.Kind.MODEL) {
          digests.weightFiles(file).forEach(weights -> parts.add(description.apply(weights)));
        }
        all.merge(parts);
      }
    } catch (InvalidInputException | InvalidPathException malformed) {
      return FileDigests.UNREADABLE;
    }
    return all.toString();
  }
}
