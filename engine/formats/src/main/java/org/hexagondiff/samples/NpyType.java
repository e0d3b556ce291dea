package org.hexagondiff.samples;

import java.nio.ByteBuffer;
import java.util.Locale;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.tensor.FloatFormat;

/** The element types of a .npy file, by NumPy's letter and size in bytes. */
enum NpyType {
  F2,
  F4,
  F8,
  I1,
  I2,
  I4,
  I8,
  U1,
  U2,
  U4,
  B1;

  static NpyType named(String code) {
    for (NpyType type : values()) {
      if (type.name().toLowerCase(Locale.ROOT).equals(code)) {
        return type;
      }
    }
    throw new Refusal(
        "the element type '" + code + "' is not supported; save the array as float32");
  }

  int bytes() {
    return name().charAt(1) - '0';
  }

  double get(ByteBuffer data, int element) {
    int at = element * bytes();
    return switch (this) {
      case F2 -> FloatFormat.FLOAT16.decode(data.getShort(at));
      case F4 -> data.getFloat(at);
      case F8 -> data.getDouble(at);
      case I1 -> data.get(at);
      case I2 -> data.getShort(at);
      case I4 -> data.getInt(at);
      case I8 -> (double) data.getLong(at);
      case U1, B1 -> Byte.toUnsignedInt(data.get(at));
      case U2 -> Short.toUnsignedInt(data.getShort(at));
      case U4 -> (double) Integer.toUnsignedLong(data.getInt(at));
    };
  }
}
