package org.hexagondiff.onnx.tensor;

import java.util.Locale;
import org.hexagondiff.graph.Refusal;

/** The ONNX element types that are read. */
public enum ElementType {
  FLOAT32(1, 32),
  UINT8(2, 8, 0, 255),
  INT8(3, 8, -128, 127),
  UINT16(4, 16, 0, 65_535),
  INT16(5, 16, -32_768, 32_767),
  INT32(6, 32, Integer.MIN_VALUE, Integer.MAX_VALUE),
  /** Its range is where a double holds every integer. Larger ones serve only as ends of slices. */
  INT64(7, 64, 1 - 0x1p53, 0x1p53 - 1),
  BOOL(9, 8, 0, 1),
  FLOAT16(10, 16),
  FLOAT64(11, 64),
  UINT4(21, 4, 0, 15),
  INT4(22, 4, -8, 7);

  private final int code;
  private final int bits;
  public final double least;
  public final double greatest;

  ElementType(int code, int bits) {
    this(code, bits, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
  }

  ElementType(int code, int bits, double least, double greatest) {
    this.code = code;
    this.bits = bits;
    this.least = least;
    this.greatest = greatest;
  }

  public static ElementType of(int code) {
    for (ElementType type : values()) {
      if (type.code == code) {
        return type;
      }
    }
    String name =
        switch (code) {
          case 8 -> "string";
          case 12 -> "uint32";
          case 13 -> "uint64";
          case 14, 15 -> "complex";
          case 16 -> "bfloat16";
          case 17, 18, 19, 20 -> "float8";
          default -> "number " + code;
        };
    throw new Refusal("the element type " + name + " is not supported");
  }

  public int code() {
    return code;
  }

  public int bits() {
    return bits;
  }

  public boolean isFloating() {
    return least == Double.NEGATIVE_INFINITY;
  }

  public boolean holds(double value) {
    return value >= least && value <= greatest;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
