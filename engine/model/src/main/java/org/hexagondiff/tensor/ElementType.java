package org.hexagondiff.tensor;

import java.util.Locale;
import org.hexagondiff.graph.Refusal;

/** The element types that are read, each with its code in ONNX. */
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
  UINT32(12, 32, 0, 0x1p32 - 1),
  UINT64(13, 64, 0, 0x1p53 - 1),
  BFLOAT16(16, 16),
  FLOAT8E4M3FN(17, 8),
  FLOAT8E4M3FNUZ(18, 8),
  FLOAT8E5M2(19, 8),
  FLOAT8E5M2FNUZ(20, 8),
  UINT4(21, 4, 0, 15),
  INT4(22, 4, -8, 7),
  FLOAT4E2M1(23, 4),
  UINT2(25, 2, 0, 3),
  INT2(26, 2, -2, 1);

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

          case 14, 15 -> "complex";
          case 24 -> "float8e8m0";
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

  /** Whether its tensors stand for real numbers. */
  public boolean isWide() {
    return this == FLOAT32 || this == FLOAT64;
  }

  /** Whether only constants may have it: no layer rounds to it. */
  public boolean isForWeights() {
    return isFloating() && !isWide() && this != FLOAT16;
  }

  /** The format of a floating type that is not {@link #isWide wide}. */
  public FloatFormat format() {
    return switch (this) {
      case FLOAT16 -> FloatFormat.FLOAT16;
      case BFLOAT16 -> FloatFormat.BFLOAT16;
      case FLOAT8E4M3FN -> FloatFormat.E4M3FN;
      case FLOAT8E4M3FNUZ -> FloatFormat.E4M3FNUZ;
      case FLOAT8E5M2 -> FloatFormat.E5M2;
      case FLOAT8E5M2FNUZ -> FloatFormat.E5M2FNUZ;
      case FLOAT4E2M1 -> FloatFormat.E2M1;
      default -> throw new IllegalStateException(this + " is no narrow float");
    };
  }

  public boolean holds(double value) {
    return value >= least && value <= greatest;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
