package org.hexagondiff.bench.track;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Two recordings side by side. */
record Comparison(Recording before, Recording after) {
  /** Prints the matching benchmarks, and returns how many are surely slower by over the share. */
  int print(Pattern only, double share, PrintWriter out) {
    Map<String, Score> earlier = matching(before, only);
    List<String> rows = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    int slower = 0;
    for (Score score : matching(after, only).values()) {
      Score baseline = earlier.remove(score.name());
      if (baseline == null) {
        notes.add("only after: " + score.name());
        continue;
      }
      Ratio ratio = Ratio.of(baseline, score);
      String finding = ratio.fasterBy(share) ? "faster" : "";
      if (ratio.slowerBy(share)) {
        finding = "SLOWER";
        slower++;
      }
      rows.add(Table.comparisonRow(baseline, score, ratio, finding));
    }
    if (rows.isEmpty()) {
      throw new Failure("the two sides have no benchmark in common");
    }
    earlier.keySet().forEach(name -> notes.add("only before: " + name));
    if (!before.machine().equals(after.machine())) {
      notes.add("warning: the machines differ, so the ratios are not due to the code alone");
    }
    out.println("before: " + before.commit() + " (" + before.machine() + ")");
    out.println("after:  " + after.commit() + " (" + after.machine() + ")");
    out.println(Table.comparisonHeader());
    rows.forEach(out::println);
    notes.forEach(out::println);
    out.println(slower + " of " + rows.size() + " slower");
    return slower;
  }

  private static Map<String, Score> matching(Recording recording, Pattern only) {
    Map<String, Score> scores = recording.byName();
    scores.keySet().removeIf(name -> !only.matcher(name).find());
    return scores;
  }
}
