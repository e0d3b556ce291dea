package org.hexagondiff.samples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hexagondiff.graph.Refusal;

/** What a .npy file, of version 1, 2 or 3, says about its array. */
record NpyHeader(NpyType type, ByteOrder order, boolean columnMajor, List<Integer> shape) {
  private static final String MAGIC = "\u0093NUMPY";
  static final int MAX_LENGTH = 1 << 16;

  /** Leaves the buffer at the first element. */
  static NpyHeader read(ByteBuffer file) {
    String dictionary = dictionary(file.order(ByteOrder.LITTLE_ENDIAN));
    String type = field(dictionary, "descr", "'([<>|][^']++)'");
    return new NpyHeader(
        NpyType.named(type.substring(1)),
        type.charAt(0) == '>' ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN,
        field(dictionary, "fortran_order", "(True|False)").equals("True"),
        shape(field(dictionary, "shape", "\\(([\\d, ]*+)\\)")));
  }

  private static String dictionary(ByteBuffer file) {
    if (file.remaining() < MAGIC.length() || !text(file, MAGIC.length()).equals(MAGIC)) {
      throw new Refusal("not a NumPy .npy file");
    }
    try {
      int version = file.get();
      file.get();
      if (version < 1 || version > 3) {
        throw new Refusal(".npy version " + version + " is not supported");
      }
      int length = version == 1 ? Short.toUnsignedInt(file.getShort()) : file.getInt();
      if (length < 0 || length > MAX_LENGTH) {
        throw new Refusal("the header is damaged");
      }
      return text(file, length);
    } catch (BufferUnderflowException e) {
      throw new Refusal("truncated in its header", e);
    }
  }

  private static String text(ByteBuffer file, int length) {
    byte[] bytes = new byte[length];
    file.get(bytes);
    return new String(bytes, ISO_8859_1);
  }

  private static String field(String dictionary, String key, String value) {
    Matcher matcher = Pattern.compile("'" + key + "': *+" + value).matcher(dictionary);
    if (!matcher.find()) {
      throw new Refusal("the header's '" + key + "' is not that of a plain array");
    }
    return matcher.group(1);
  }

  private static List<Integer> shape(String tuple) {
    List<Integer> shape = new ArrayList<>();
    for (String dimension : tuple.split(",", -1)) {
      try {
        if (!dimension.isBlank()) {
          shape.add(Integer.valueOf(dimension.strip()));
        }
      } catch (NumberFormatException e) {
        throw new Refusal("the header's shape is damaged or too large", e);
      }
    }
    return shape;
  }
}
