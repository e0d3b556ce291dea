package org.hexagondiff.app.batch.list;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.InvalidInputException;

/** Every {@code count}-th row of a list, starting at row {@code index}, which counts from 1. */
public record Shard(int index, int count) {
  /** Reads {@code I/N}. */
  public static Shard parse(String text) {
    String problem = "--shard must be I/N with I from 1 to N, as in 2/8, not '" + text + "'";
    int slash = text.indexOf('/');
    try {
      int index = Integer.parseInt(text.substring(0, Math.max(slash, 0)));
      int count = Integer.parseInt(text.substring(slash + 1));
      if (index < 1 || index > count) {
        throw new InvalidInputException(problem);
      }
      return new Shard(index, count);
    } catch (NumberFormatException e) {
      throw new InvalidInputException(problem, e);
    }
  }

  public <T> List<T> select(List<T> rows) {
    List<T> selected = new ArrayList<>();
    for (long i = index - 1L; i < rows.size(); i += count) {
      selected.add(rows.get((int) i));
    }
    return selected;
  }
}
