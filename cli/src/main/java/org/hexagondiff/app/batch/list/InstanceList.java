package org.hexagondiff.app.batch.list;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.app.ask.Flags;
import org.hexagondiff.app.ask.Option;
import org.hexagondiff.app.ask.OutputGuard;
import org.hexagondiff.app.files.CsvTable;
import org.hexagondiff.app.files.TextFiles;

/** A list of instances. Only a fault of the whole list is refused here; a row's comes later. */
public final class InstanceList {
  static final int MAX_MEGABYTES = 32;

  private static final List<String> REQUIRED = List.of("id", "first", "second", "property");
  private static final List<String> REMARKS = List.of("timeout", "expected", "evidence");

  private final CsvTable table;
  private final Map<String, Instance> instances = new LinkedHashMap<>();
  private final Set<String> replaced = new HashSet<>();

  private InstanceList(CsvTable table) {
    this.table = table;
    for (String column : REQUIRED) {
      if (!table.header().contains(column)) {
        throw new InvalidInputException(
            table.file()
                + ": no column named '"
                + column
                + "'; the first line must be a header with "
                + String.join(",", REQUIRED));
      }
    }
    if (table.lines().isEmpty()) {
      throw new InvalidInputException(table.file() + ": there are no rows below the header");
    }
    for (CsvTable.Line line : table.lines()) {
      Instance instance = new Instance(table, line, new Flags());
      Instance earlier = instances.putIfAbsent(instance.id(), instance);
      if (instance.has(Option.PART) && instance.id().contains(".")) {
        replaced.add(instance.id().substring(0, instance.id().lastIndexOf('.')));
      }
      if (earlier != null) {
        throw new InvalidInputException(
            table.at(line) + "the id '" + instance.id() + "' is also on line " + earlier.line());
      }
    }
  }

  public static InstanceList read(Path file) {
    return new InstanceList(CsvTable.of(file, TextFiles.read(file, MAX_MEGABYTES)));
  }

  CsvTable table() {
    return table;
  }

  /** Returns whether the row is a part that has been split again, so that others stand for it. */
  public boolean isReplaced(Instance instance) {
    return instance.has(Option.PART) && replaced.contains(instance.id());
  }

  public Path file() {
    return table.file();
  }

  /** Returns the row that a saved result is about, and refuses an id that no row has. */
  public Instance named(String id, Path results) {
    Instance instance = instances.get(id);
    if (instance == null) {
      throw new InvalidInputException(results + ": the row '" + id + "' is not in " + file());
    }
    return instance;
  }

  public List<Instance> instances() {
    return List.copyOf(instances.values());
  }

  /**
   * Returns the rows to run of the shard {@code I/N}: every N-th from the I-th, counting from 1.
   */
  public List<Instance> shard(String text, Flags overrides) {
    String[] numbers = (text.matches("\\d{1,9}/\\d{1,9}") ? text : "0/0").split("/", -1);
    int index = Integer.parseInt(numbers[0]);
    int count = Integer.parseInt(numbers[1]);
    if (index < 1 || index > count) {
      throw new InvalidInputException(
          "--shard must be I/N with I from 1 to N, as in 2/8, not '" + text + "'");
    }
    List<Instance> all = instances();
    List<Instance> shard = new ArrayList<>();
    for (int i = index - 1; i < all.size(); i += count) {
      if (!isReplaced(all.get(i))) {
        shard.add(all.get(i).with(overrides));
      }
    }
    return shard;
  }

  /** Names the list as an input, and every file that a cell names, whether or not it is used. */
  public OutputGuard protect(OutputGuard guard) {
    for (Instance instance : instances.values()) {
      for (Option column : Option.COLUMNS) {
        try {
          if (column.namesFiles() && instance.has(column)) {
            guard.reads(column, column.files(instance.listed(column)));
          }
        } catch (InvalidInputException | InvalidPathException malformed) {
          // Such a cell names no file, and its row will say so.
        }
      }
    }
    return guard.reads(List.of(file()));
  }

  /** Refuses a list that cannot state any row's region, even with these flags. */
  public void requireRegion(Flags overrides) {
    for (Option column : Option.REGIONS) {
      if (table.header().contains(column.title) || overrides.has(column.flag)) {
        return;
      }
    }
    throw new InvalidInputException(file() + ": no column named 'spec', 'ranges' or 'around'");
  }

  /** Returns the columns that mean nothing here, so that a misspelt one can be pointed out. */
  public List<String> ignoredColumns() {
    List<String> ignored = new ArrayList<>(table.header());
    ignored.removeAll(List.of(""));
    ignored.removeAll(REQUIRED);
    ignored.removeAll(REMARKS);
    for (Option column : Option.COLUMNS) {
      ignored.remove(column.title);
    }
    return ignored;
  }
}
