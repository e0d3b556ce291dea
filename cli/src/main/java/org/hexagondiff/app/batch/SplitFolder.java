package org.hexagondiff.app.batch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.hexagondiff.Division;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Options;
import org.hexagondiff.Part;
import org.hexagondiff.Question;
import org.hexagondiff.Reason;
import org.hexagondiff.Result;
import org.hexagondiff.Verdict;
import org.hexagondiff.app.ask.Flags;
import org.hexagondiff.app.ask.Option;
import org.hexagondiff.app.ask.OutputGuard;
import org.hexagondiff.app.ask.Posed;
import org.hexagondiff.app.ask.QuestionFlags;
import org.hexagondiff.app.ask.Request;
import org.hexagondiff.app.ask.RequestListener;
import org.hexagondiff.app.ask.SearchFlags;
import org.hexagondiff.app.batch.list.Instance;
import org.hexagondiff.app.batch.list.InstanceList;
import org.hexagondiff.app.batch.list.ListWriter;
import org.hexagondiff.app.files.TextFiles;
import org.hexagondiff.app.report.Problem;
import org.hexagondiff.app.report.Release;

/** Cuts one question into parts, and keeps them in a folder as a list that a batch runs. */
public final class SplitFolder {
  private static final String LIST = "instances.csv";

  /**
   * What came of a split.
   *
   * @param result what its own search established
   * @param parts how many it wrote
   */
  public record Written(Problem problem, Result result, int parts) {}

  private final Path folder;
  private final RequestListener listener;
  private final OutputGuard guard = new OutputGuard();
  private final Provenance provenance = new Provenance();

  public SplitFolder(Path folder, RequestListener listener) {
    this.folder = folder;
    this.listener = listener;
  }

  /** Returns the list of a folder, which may be named in the folder's place. */
  public static Path listOf(Path folder) {
    return Files.isRegularFile(folder) ? folder : folder.resolve(LIST);
  }

  /** Splits the question that the flags of {@code check} ask. Writes nothing if it is decided. */
  public Written split(Flags flags, int parts) throws IOException {

    // A row leaves aside the options that it has no use for, which a command must refuse.
    Question question = new Request(QuestionFlags.check(flags), flags).question();
    String property =
        question instanceof Question.AsWritten ? "spec" : flags.has("--top-1") ? "top1" : "epsilon";
    if (Files.exists(listOf(folder))) {
      throw new InvalidInputException(
          listOf(folder) + " already exists; remove it, or name another folder");
    }
    guard.reads(flags).writes("--out", listOf(folder));
    Instance instance = Instance.of(property, flags);
    String version = provenance.version(instance);
    String hash = provenance.ofWholeQuestion(instance);
    Posed posed = pose(instance, version);
    Division division = posed.divide(parts, options(flags));
    List<Part> open = isCancelled(division) ? List.of() : division.parts();
    if (!open.isEmpty()) {
      TextFiles.createFolder(folder);
      Map<String, String> cells = new LinkedHashMap<>(Map.of("id", ""));
      cells.putAll(ListWriter.cells(instance, folder));
      cells.put(Option.PART.title, "");
      write(
          new ListWriter(listOf(folder), cells.keySet()),
          column -> cells.getOrDefault(column, ""),
          "part-",
          open,
          hash);
    }
    return new Written(posed.problem(), division.result(), open.size());
  }

  /**
   * Splits one of the folder's parts. Its own parts go at the end of the list, so that every row
   * stays in its shard. One that turns out easy becomes a single part, which a batch then proves.
   */
  public Written splitAgain(String id, Flags flags, int parts) throws IOException {
    InstanceList list = InstanceList.read(listOf(folder));
    Instance instance = list.named(id, folder);
    if (list.isReplaced(instance)) {
      throw new InvalidInputException(id + " has been split already; split one of its parts");
    }
    String version = provenance.version(instance);
    PartFile parent = PartFile.of(instance, provenance);
    Posed posed = pose(instance, version);
    Division division = posed.divide(parts, options(flags).withPart(parent.toSearch()));
    List<Part> open = isCancelled(division) ? List.of() : division.parts();
    if (division.result().verdict() == Verdict.EQUIVALENT) {
      open = List.of(parent.part());
    }
    if (!open.isEmpty()) {
      // Another part may have been split in the meantime.
      InstanceList now = InstanceList.read(list.file());
      now.protect(guard);
      write(ListWriter.extending(now), instance::cell, id + ".", open, parent.question());
    }
    return new Written(posed.problem(), division.result(), open.size());
  }

  private Posed pose(Instance instance, String version) {
    Posed posed = new LoadedInputs(List.of(instance), provenance).pose(instance, listener);
    provenance.requireVersion(instance, version);
    return posed;
  }

  private Options options(Flags flags) {
    return listener.following(SearchFlags.options(flags, listener.cancellation()));
  }

  /** The list comes last, so that it never names a part that is not there. */
  private void write(
      ListWriter list,
      Function<String, String> cells,
      String prefix,
      List<Part> parts,
      String question)
      throws IOException {
    String number = "%s%0" + Integer.toString(parts.size()).length() + "d";
    Map<Path, PartFile> files = new LinkedHashMap<>();
    for (int i = 0; i < parts.size(); i++) {
      String id = String.format(Locale.ROOT, number, prefix, i + 1);
      Map<String, String> own = Map.of("id", id, Option.PART.title, id + ".txt");
      files.put(
          guard.writes("split", listOf(folder).resolveSibling(id + ".txt")),
          new PartFile(id, Release.VERSION, question, parts.get(i)));
      list.add(column -> own.getOrDefault(column, cells.apply(column)));
    }
    for (Map.Entry<Path, PartFile> file : files.entrySet()) {
      file.getValue().write(file.getKey());
    }
    list.save();
  }

  private static boolean isCancelled(Division division) {
    return division.result().reason().equals(Optional.of(Reason.CANCELLED));
  }
}
