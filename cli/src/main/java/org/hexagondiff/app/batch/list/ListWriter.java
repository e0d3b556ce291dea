package org.hexagondiff.app.batch.list;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.apache.commons.csv.CSVFormat;
import org.hexagondiff.app.ask.Option;
import org.hexagondiff.app.files.CsvTable;
import org.hexagondiff.app.files.TextFiles;

/** Writes a list, or adds rows to one. The file appears or changes in one step. */
public final class ListWriter {
  private final Path file;
  private final List<String> header;
  private final List<List<String>> rows = new ArrayList<>();

  /** Starts a list in a folder that exists, with the columns of these cells. */
  public ListWriter(Path file, Collection<String> header) {
    this.file = file;
    this.header = List.copyOf(header);
  }

  /** Starts with all the rows of a list. */
  public static ListWriter extending(InstanceList list) {
    ListWriter writer = new ListWriter(list.file(), list.table().header());
    for (CsvTable.Line line : list.table().lines()) {
      writer.rows.add(line.cells());
    }
    return writer;
  }

  /**
   * Returns, by column, the cells that make a list in this folder ask what the instance does. A
   * path stays absolute or relative, as it was given.
   */
  public static Map<String, String> cells(Instance instance, Path folder) throws IOException {
    Map<String, String> cells = new LinkedHashMap<>();
    for (Option column : Option.COLUMNS) {
      List<String> entries = new ArrayList<>();
      for (String value : instance.values(column)) {
        int name = value.indexOf('=') + 1;
        entries.add(
            switch (column.kind) {
              case MODEL, FILE -> path(value, folder);
              case NAMED_FILES -> value.substring(0, name) + path(value.substring(name), folder);
              case SWITCH -> "true";
              case LIMITS -> value.replace(',', ' ');
              case NUMBER, WORD, NAME, NAMED_VALUES -> value;
            });
      }
      if (!entries.isEmpty()) {
        cells.put(column.title, String.join(";", entries));
      }
      if (column == Option.SPEC) {
        cells.put("property", instance.property());
      }
    }
    return cells;
  }

  /** Adds a row, from the cell for each column. */
  public void add(Function<String, String> cells) {
    rows.add(header.stream().map(cells).toList());
  }

  public void save() throws IOException {
    CSVFormat format = CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get();
    StringBuilder text = new StringBuilder();
    format.printRecord(text, header.toArray());
    for (List<String> row : rows) {
      format.printRecord(text, row.toArray());
    }
    Path draft = file.resolveSibling(file.getFileName() + "." + UUID.randomUUID() + ".tmp");
    try {
      Files.move(Files.writeString(draft, text), file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      Files.deleteIfExists(draft);
      throw TextFiles.notWritten(file, e);
    }
  }

  /** Links among the folders are followed, as ".." does. The file itself may stay a link. */
  private static String path(String given, Path folder) throws IOException {
    Path path = Path.of(given);
    if (path.isAbsolute()) {
      return given;
    }
    Path real =
        Objects.requireNonNull(path.toAbsolutePath().getParent())
            .toRealPath()
            .resolve(path.getFileName());
    Path from = folder.toRealPath();
    if (!Objects.equals(from.getRoot(), real.getRoot())) {
      return real.toString();
    }
    String relative = from.relativize(real).toString().replace(File.separatorChar, '/');
    // A spreadsheet takes no cell that starts with a point for a formula.
    return relative.startsWith(".") ? relative : "./" + relative;
  }
}
