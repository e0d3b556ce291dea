package org.hexagondiff.model;

import java.util.List;
import java.util.Locale;

/**
 * An axis to which a model's file gives no size.
 *
 * @param name its name in the file, or empty
 * @param source where its size came from
 */
public record DynamicAxis(int index, String name, Source source) {
  private static final List<String> TIME = List.of("seq", "time", "len", "frame", "step", "token");

  /** Where the size of a dynamic axis came from. */
  public enum Source {
    /** A shape that the user stated. */
    STATED,
    /** The shape of one of the user's arrays. */
    ARRAY,
    /** The corresponding input of the other model. */
    COUNTERPART,
    /** Nowhere, so it is 1. */
    DEFAULT
  }

  /** Returns whether the name says that the axis runs over independent samples. */
  public static boolean isBatch(String name) {
    String word = name.toLowerCase(Locale.ROOT);
    return word.contains("batch") || List.of("b", "bs", "bsz").contains(word);
  }

  /** Returns whether the name says that the axis runs along one sample. */
  public static boolean isTime(String name) {
    String word = name.toLowerCase(Locale.ROOT);
    boolean time = word.equals("t");
    for (String part : TIME) {
      time |= word.contains(part);
    }
    // Exporters name an axis after its tensor, as in tokens_dim_0 and tokens_dynamic_axes_1.
    return time && !isBatch(name) && !word.contains("_dim") && !word.contains("_dynamic_axes_");
  }
}
