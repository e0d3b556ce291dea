package org.hexagondiff.cli.batch;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hexagondiff.InvalidInputException;

/** A list of instances. Only a fault of the whole list is refused here; a row's comes later. */
final class InstanceList {
  static final int MAX_MEGABYTES = 32;

  private static final List<String> REQUIRED = List.of("id", "first", "second", "spec", "property");
  private static final List<String> OPTIONAL =
      List.of(
          "epsilon",
          "norm",
          "confidence",
          "gap",
          "arithmetic",
          "output",
          "timeout",
          "expected",
          "evidence");

  private final Table table;
  private final Map<String, Instance> instances = new LinkedHashMap<>();

  private InstanceList(Table table) {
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
    for (Table.Line line : table.lines()) {
      Instance instance = new Instance(table, line);
      Instance earlier = instances.putIfAbsent(instance.id(), instance);
      if (earlier != null) {
        throw new InvalidInputException(
            table.at(line) + "the id '" + instance.id() + "' is also on line " + earlier.line());
      }
    }
  }

  static InstanceList read(Path file) {
    int limit = MAX_MEGABYTES << 20;
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(limit + 1);
    } catch (IOException e) {
      throw new InvalidInputException(file + ": " + FileErrors.cause(e), e);
    }
    if (bytes.length > limit) {
      throw new InvalidInputException(
          file + ": a list may be at most " + MAX_MEGABYTES + " MB; split it into several");
    }
    return new InstanceList(Table.parse(file, ByteBuffer.wrap(bytes)));
  }

  /** Returns the instances that have none of the rows. */
  static List<Instance> without(List<Instance> instances, List<Row> rows) {
    Set<String> finished = new HashSet<>();
    for (Row row : rows) {
      finished.add(row.id());
    }
    List<Instance> others = new ArrayList<>();
    for (Instance instance : instances) {
      if (!finished.contains(instance.id())) {
        others.add(instance);
      }
    }
    return others;
  }

  List<Instance> instances() {
    return List.copyOf(instances.values());
  }

  /** Returns the columns that mean nothing here, so that a misspelt one can be pointed out. */
  List<String> ignoredColumns() {
    List<String> ignored = new ArrayList<>();
    for (String column : table.header()) {
      if (!column.isEmpty() && !REQUIRED.contains(column) && !OPTIONAL.contains(column)) {
        ignored.add(column);
      }
    }
    return ignored;
  }

  /** Returns a saved row with today's expectation, or refuses one that this list did not ask. */
  Row adopt(Row row, Path results) {
    Instance instance = instances.get(row.id());
    if (instance == null) {
      throw new InvalidInputException(
          results + ": the row '" + row.id() + "' is not in " + table.file());
    }
    if (!row.asks(instance.fingerprint())) {
      throw new InvalidInputException(
          results
              + ": the row '"
              + row.id()
              + "' has changed in "
              + table.file()
              + " since it ran; delete its result to run it again");
    }
    return row.expecting(instance.expected());
  }
}
