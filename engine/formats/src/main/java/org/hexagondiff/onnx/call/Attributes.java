package org.hexagondiff.onnx.call;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Names;

/** A node's attributes. It notes which were read, so that none is ignored. */
public final class Attributes {
  private final Map<String, Object> values = new LinkedHashMap<>();
  private final Set<String> read = new HashSet<>();

  /** Takes a Long, Float, String, long[], float[], String[] or Constant; nothing else is read. */
  public void put(String name, Object value) {
    if (values.put(name, value) != null) {
      throw new Refusal("the attribute " + Names.quoted(name) + " is given twice");
    }
  }

  public boolean has(String name) {
    return values.containsKey(name);
  }

  /** Accepts an attribute that cannot change the result. */
  public void irrelevant(String name) {
    read.add(name);
  }

  /** Values past the range of an int are clamped, here and in lists. */
  public int integer(String name) {
    return clamped(get(name, Long.class));
  }

  public int integer(String name, int otherwise) {
    return has(name) ? integer(name) : otherwise;
  }

  public boolean flag(String name, boolean otherwise) {
    int value = integer(name, otherwise ? 1 : 0);
    if (value != 0 && value != 1) {
      throw unsupported(name, Integer.toString(value));
    }
    return value == 1;
  }

  /** Refuses any value but the default. */
  public void require(String name, int only) {
    if (integer(name, only) != only) {
      throw unsupported(name, Integer.toString(integer(name)));
    }
  }

  public double number(String name, float otherwise) {
    float value = has(name) ? get(name, Float.class) : otherwise;
    if (Float.isNaN(value)) {
      throw unsupported(name, "NaN");
    }
    return value;
  }

  public String text(String name, String otherwise) {
    return has(name) ? get(name, String.class) : otherwise;
  }

  /** One of an enum's constants, which the file spells in lower case. */
  public <E extends Enum<E>> E choice(String name, E otherwise) {
    String text = text(name, otherwise.name().toLowerCase(Locale.ROOT));
    for (E constant : otherwise.getDeclaringClass().getEnumConstants()) {
      if (text.equals(constant.name().toLowerCase(Locale.ROOT))) {
        return constant;
      }
    }
    throw unsupported(name, text);
  }

  public int[] integers(String name) {
    long[] longs = get(name, long[].class);
    int[] integers = new int[longs.length];
    for (int i = 0; i < longs.length; i++) {
      integers[i] = clamped(longs[i]);
    }
    return integers;
  }

  public int[] integers(String name, int[] otherwise) {
    return has(name) ? integers(name) : otherwise;
  }

  /** A list of floats as a vector. */
  public Constant floats(String name) {
    float[] floats = get(name, float[].class);
    double[] numbers = new double[floats.length];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = floats[i];
    }
    return new Constant(ElementType.FLOAT32, new int[] {numbers.length}, numbers);
  }

  /** A list of integers as a vector. */
  public Constant longs(String name) {
    long[] longs = get(name, long[].class);
    double[] numbers = new double[longs.length];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = (double) longs[i];
    }
    return new Constant(ElementType.INT64, new int[] {numbers.length}, numbers);
  }

  public <T> T get(String name, Class<T> type) {
    Object value = values.get(name);
    if (!type.isInstance(value)) {
      throw new Refusal(
          "the attribute '" + name + (value == null ? "' is missing" : "' has the wrong type"));
    }
    read.add(name);
    return type.cast(value);
  }

  public void requireAllRead() {
    for (String name : values.keySet()) {
      if (!read.contains(name)) {
        throw new Refusal("the attribute " + Names.quoted(name) + " is not supported");
      }
    }
  }

  public static Refusal disputed(String what) {
    return new Refusal(what + " is not supported: runtimes disagree on it");
  }

  public static Refusal unsupported(String name, String value) {
    return new Refusal(name + " = " + Names.clean(value) + " is not supported");
  }

  private static int clamped(long value) {
    return (int) Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, value));
  }
}
