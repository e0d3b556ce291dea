package org.hexagondiff.app.batch;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.hexagondiff.app.batch.list.Instance;
import org.hexagondiff.app.batch.results.ResultRow;

/**
 * How far a list has been answered.
 *
 * @param missing the instances that should have a row and have none
 */
public record Coverage(List<ResultRow> rows, List<Instance> missing) {
  static Coverage of(List<Instance> instances, List<ResultRow> rows) {
    Set<String> finished = new HashSet<>();
    for (ResultRow row : rows) {
      finished.add(row.id());
    }
    List<Instance> missing = new ArrayList<>();
    for (Instance instance : instances) {
      if (!finished.contains(instance.id())) {
        missing.add(instance);
      }
    }
    return new Coverage(rows, missing);
  }
}
