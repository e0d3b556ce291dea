package org.hexagondiff.model;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An input or output of a model.
 *
 * @param keys the classes under which a ZipMap files the values, or none
 * @param dynamic the axes of an input whose sizes are not the file's
 */
public record ModelPort(
    String name,
    String type,
    List<Integer> shape,
    Use use,
    List<String> keys,
    List<DynamicAxis> dynamic) {
  private static final String SIGNATURE = "serving_default_";

  /** What becomes of a port. The graph's two ends are the free and the compared ones, joined. */
  public enum Use {
    FREE,
    FIXED,
    UNUSED,
    COMPARED,
    LABEL,
    LEFT_OUT
  }

  public ModelPort(String name, String type, List<Integer> shape, Use use, List<String> keys) {
    this(name, type, shape, use, keys, List.of());
  }

  /** Returns a name without its case, and without what TensorFlow's exporters put around it. */
  public static String stem(String name) {
    int start = name.startsWith(SIGNATURE) ? SIGNATURE.length() : 0;
    int end = name.length() - (name.endsWith(":0") ? 2 : 0);
    return name.substring(start, end).toLowerCase(Locale.ROOT);
  }

  /**
   * Whether it holds token ids, a mask or the like. Such an input has its columns in the graph's
   * first tensor, but nothing reads them: the graph is made for one sample's values.
   */
  public boolean isSampled() {
    return use == Use.FREE && isSampled(type);
  }

  /** Returns whether an input of this type cannot move. Integers of 8 or 16 bits can. */
  public static boolean isSampled(String type) {
    return type.equals("bool") || type.endsWith("int32") || type.endsWith("int64");
  }

  /**
   * Returns the key of an input's array: its name, or else the one with the same stem that is no
   * other input's name. Null if there is none, or several.
   */
  public static @Nullable String key(
      String input, Collection<String> keys, Collection<String> inputs) {
    if (keys.contains(input)) {
      return input;
    }
    List<String> alike = new ArrayList<>();
    for (String key : keys) {
      if (stem(key).equals(stem(input)) && !inputs.contains(key)) {
        alike.add(key);
      }
    }
    return alike.size() == 1 ? alike.get(0) : null;
  }

  public static List<String> names(List<ModelPort> ports) {
    List<String> names = new ArrayList<>();
    for (ModelPort port : ports) {
      names.add(port.name);
    }
    return names;
  }

  public int size() {
    int size = 1;
    for (int side : shape) {
      size = Math.multiplyExact(size, side);
    }
    return size;
  }
}
