package org.hexagondiff.bench.track;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Two sides' benchmarks next to each other.
 *
 * @param before what the first side is
 */
record Comparison(String before, String after, List<Change> changes, List<String> notes) {
  static Comparison of(Recording before, Recording after, Pattern only) {
    Map<String, Score> earlier = before.byName();
    Map<String, Score> later = after.byName();
    List<String> notes = new ArrayList<>();
    List<Change> changes =
        common(earlier.keySet(), later.keySet(), only, notes).stream()
            .map(
                name ->
                    Change.unpaired(
                        requireNonNull(earlier.get(name)), requireNonNull(later.get(name))))
            .toList();
    if (!before.machine().equals(after.machine())) {
      notes.add("warning: the machines differ, so the ratios are not due to the code alone");
    }
    return new Comparison(
        before.commit() + " (" + before.machine() + ")",
        after.commit() + " (" + after.machine() + ")",
        changes,
        notes);
  }

  /** Returns the matching names that both sides have, and adds a note for each of the rest. */
  static List<String> common(
      Set<String> before, Set<String> after, Pattern only, List<String> notes) {
    List<String> common = new ArrayList<>();
    for (String name : after.stream().filter(only.asPredicate()).toList()) {
      if (before.contains(name)) {
        common.add(name);
      } else {
        notes.add("only after: " + name);
      }
    }
    if (common.isEmpty()) {
      throw new Failure("the two sides have no benchmark in common");
    }
    before.stream()
        .filter(only.asPredicate().and(name -> !after.contains(name)))
        .forEach(name -> notes.add("only before: " + name));
    return common;
  }

  long count(Finding finding, double share) {
    return changes.stream().filter(change -> change.ratio().finding(share) == finding).count();
  }

  void print(double share, PrintWriter out) {
    out.println("before: " + before);
    out.println("after:  " + after);
    out.println(Table.comparisonHeader());
    changes.forEach(change -> out.println(Table.comparisonRow(change, share)));
    notes.forEach(out::println);
    out.println(
        (count(Finding.SLOWER, share) + " of " + changes.size() + " slower, ")
            + (count(Finding.UNDECIDED, share) + " undecided"));
  }
}
