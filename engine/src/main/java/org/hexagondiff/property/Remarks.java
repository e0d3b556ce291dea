package org.hexagondiff.property;

import java.util.List;
import java.util.stream.Stream;

/** What a verdict alone does not say. See {@link Result#notes}. */
public record Remarks(boolean vacuous, List<String> leftOut, List<String> notes) {
  public static final Remarks NONE = new Remarks(false, List.of(), List.of());

  public Remarks with(String note) {
    return new Remarks(vacuous, leftOut, Stream.concat(notes.stream(), Stream.of(note)).toList());
  }

  /** The premise is never met. That note comes first. */
  public Remarks neverMet(String note) {
    return new Remarks(true, leftOut, Stream.concat(Stream.of(note), notes.stream()).toList());
  }
}
