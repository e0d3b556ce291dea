package org.hexagondiff.diff;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One difference between two graphs.
 *
 * @param how what happened, in words that like findings share: "rounded to float16"
 * @param detail what is particular to this one, or nothing
 * @param size the most by which a number moved, or NaN if the change is not one of numbers
 * @param place the first model's tensor at or after which it lies
 */
public record Finding(
    Kind kind,
    List<String> firstNodes,
    List<String> secondNodes,
    String how,
    String detail,
    double size,
    Doubt doubt,
    int place) {
  public enum Kind {
    WEIGHTS("weight tensor"),
    CONSTANTS("constant"),
    ATTRIBUTES("node"),
    OPERATOR("operator"),
    WIRING("node"),
    QUANTISER("quantiser"),
    NODE("node"),
    PORTS("port");

    /** What a finding's {@code how} speaks of. */
    final String subject;

    Kind(String subject) {
      this.subject = subject;
    }
  }

  /** Whether the models might still be one function, spelt in two ways. */
  public enum Doubt {
    NONE,
    /** Only if another finding makes up for this one. */
    IF_OFFSET,
    /** Only if a run shows no difference. */
    IF_RUNS_AGREE,
    ALWAYS
  }

  /** What happened, in words. */
  public String description() {
    return detail.isEmpty() ? how : how + ": " + detail;
  }

  /** Sums up like findings, as in "21 weight tensors rounded to float16". */
  public static List<String> summary(List<Finding> findings) {
    Map<List<String>, Integer> counts = new LinkedHashMap<>();
    for (Finding finding : findings) {
      counts.merge(List.of(finding.kind.subject, finding.how), 1, Integer::sum);
    }
    List<String> lines = new ArrayList<>();
    counts.forEach(
        (words, n) -> lines.add(n + " " + words.get(0) + (n == 1 ? " " : "s ") + words.get(1)));
    return List.copyOf(lines);
  }
}
