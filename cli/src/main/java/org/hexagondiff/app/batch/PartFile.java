package org.hexagondiff.app.batch;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Part;
import org.hexagondiff.app.ask.Option;
import org.hexagondiff.app.batch.list.Instance;
import org.hexagondiff.app.files.TextFiles;
import org.hexagondiff.app.report.Release;

/**
 * A part as text: the format, these fields, a line for each subproblem, and a hash of all that.
 *
 * @param id the part's row in its list
 * @param release which made it; another may number the neurons differently
 * @param question a hash of the whole question and of its files' contents
 */
record PartFile(String id, String release, String question, Part part) {
  private static final String FORMAT = "hexagondiff-part ";
  private static final String VERSION = "1";
  private static final String CHECKSUM = "checksum ";
  private static final List<String> FIELDS = List.of("id ", "release ", "question ");
  private static final int MAX_MEGABYTES = 256;

  /** Reads a row's part, and refuses one that is edited, or belongs to another row or question. */
  static PartFile of(Instance instance, Provenance provenance) {
    Path file = instance.file(Option.PART);
    PartFile read = read(file);
    if (!read.id.equals(instance.id())) {
      throw new InvalidInputException(file + ": this is " + read.id + ", not " + instance.id());
    }
    if (!provenance.isWholeQuestion(read.question, instance)) {
      Optional<String> lost = provenance.unreadable(instance);
      throw new InvalidInputException(
          lost.isPresent()
              ? instance.id() + ": " + lost.get() + " cannot be read"
              : file
                  + ": the models, the region or the property have changed since the split; split anew");
    }
    return read;
  }

  static PartFile read(Path file) {
    List<String> lines = TextFiles.read(file, MAX_MEGABYTES).strip().lines().toList();
    try {
      return parse(lines);
    } catch (InvalidInputException e) {
      throw new InvalidInputException(file + ": " + e.getMessage(), e);
    }
  }

  /** Returns the part for a search, which must read its decisions as they were meant. */
  Part toSearch() {
    if (!release.equals(Release.VERSION)) {
      throw new InvalidInputException(
          id + " was made by release " + release + "; run it with that, or split anew");
    }
    return part;
  }

  void write(Path file) throws IOException {
    List<String> lines = new ArrayList<>(List.of(FORMAT + VERSION));
    lines.addAll(List.of(FIELDS.get(0) + id, FIELDS.get(1) + release, FIELDS.get(2) + question));
    lines.addAll(part.write());
    TextFiles.write(file, String.join("\n", lines) + "\n" + checksum(lines) + "\n");
  }

  private static PartFile parse(List<String> lines) {
    if (lines.isEmpty() || !lines.get(0).startsWith(FORMAT)) {
      throw new InvalidInputException("not a part that split has written");
    }
    if (!lines.get(0).equals(FORMAT + VERSION)) {
      throw new InvalidInputException(
          "the part has another format than " + VERSION + ", and needs a later release");
    }
    List<String> body = lines.subList(0, lines.size() - 1);
    if (body.size() <= FIELDS.size() || !lines.get(body.size()).equals(checksum(body))) {
      throw new InvalidInputException("the part has been edited or cut short");
    }
    return new PartFile(
        field(body, 0),
        field(body, 1),
        field(body, 2),
        Part.read(body.subList(1 + FIELDS.size(), body.size())));
  }

  private static String field(List<String> lines, int index) {
    String line = lines.get(1 + index);
    if (!line.startsWith(FIELDS.get(index))) {
      throw new InvalidInputException(
          "line " + (index + 2) + " must give the " + FIELDS.get(index).strip());
    }
    return line.substring(FIELDS.get(index).length());
  }

  private static String checksum(List<String> lines) {
    return CHECKSUM + FileDigests.ofText(String.join("\n", lines));
  }
}
