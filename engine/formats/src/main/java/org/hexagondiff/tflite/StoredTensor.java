package org.hexagondiff.tflite;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Numbers;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.litert.Codes;
import org.hexagondiff.model.DeclaredInput;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Names;
import org.hexagondiff.tensor.Shapes;

/**
 * A tensor as the file declares it.
 *
 * @param data its values, or no bytes if it is computed
 */
record StoredTensor(Fields fields, String name, ByteBuffer data) {
  private static final List<String> TYPES =
      List.of(
          ("float32 float16 int32 uint8 int64 string bool int16 complex64 int8 float64 complex128"
                  + " uint64 resource variant uint32 uint16 int4 bfloat16")
              .split(" ", -1));

  static StoredTensor of(Fields fields, List<Fields> buffers) {
    int index = fields.integer(2);
    ByteBuffer data = fields.bytes(0, 0);
    if (index != 0) {
      Fields buffer = TfliteFile.at(buffers, index);
      // A large file keeps its weights behind the tables, at an offset above 1.
      data =
          buffer.wide(1) > 1 ? buffer.bytes(buffer.wide(1), buffer.wide(2)) : buffer.vector(0, 1);
    }
    return new StoredTensor(fields, fields.text(3), data);
  }

  int[] shape() {
    int[] shape = fields.integers(0);
    Shapes.size(shape);
    return shape;
  }

  String typeName() {
    int code = fields.choice(1);
    return code < TYPES.size() ? TYPES.get(code) : "number " + code;
  }

  ElementType type() {
    return switch (typeName()) {
      case "float32" -> ElementType.FLOAT32;
      case "float16" -> ElementType.FLOAT16;
      case "int8" -> ElementType.INT8;
      case "uint8" -> ElementType.UINT8;
      case "int16" -> ElementType.INT16;
      case "int32" -> ElementType.INT32;
      case "int64" -> ElementType.INT64;
      case "bool" -> ElementType.BOOL;
      default -> throw refusal("has the type " + typeName() + ", which is not supported");
    };
  }

  void require(ElementType type) {
    if (type() != type) {
      throw refusal("is " + typeName() + ", where only " + type + " is supported");
    }
  }

  /** Whether it holds a recurrent layer's state from one run to the next. */
  boolean isVariable() {
    return fields.flag(5);
  }

  boolean isConstant() {
    return data.limit() > 0 || Shapes.size(shape()) == 0;
  }

  private Fields quantization() {
    Fields quantization = fields.table(4);
    if (quantization.choice(4) != 0) {
      throw refusal("has a custom or blockwise quantisation, which is not supported");
    }
    return quantization;
  }

  int scaleCount() {
    return quantization().vector(2, Float.BYTES).limit() / Float.BYTES;
  }

  /** Whether its integers stand for other numbers. Those of 32 or 64 bits do so only as a bias. */
  boolean isQuantised() {
    return List.of("int8", "uint8", "int16").contains(typeName()) && scaleCount() > 0;
  }

  /** Whether it has scales, and no zero point but 0. */
  boolean isCentred() {
    ByteBuffer zeros = quantization().vector(3, Long.BYTES);
    while (zeros.hasRemaining()) {
      if (zeros.getLong() != 0) {
        return false;
      }
    }
    return scaleCount() > 0;
  }

  /** The scale and zero point of one channel, or of all if they have the same. */
  Codes codes(int channel) {
    ByteBuffer zeros = quantization().vector(3, Long.BYTES);
    if (!isQuantised() || zeros.limit() / Long.BYTES != scaleCount()) {
      throw refusal("is " + typeName() + ", where integers with a scale and a zero point are due");
    }
    int at = scaleCount() == 1 ? 0 : channel;
    float scale = quantization().vector(2, Float.BYTES).getFloat(at * Float.BYTES);
    long zero = zeros.getLong(at * Long.BYTES);
    boolean centred = type() != ElementType.INT16 || zero == 0;
    if (!(scale >= Float.MIN_NORMAL
        && scale <= Float.MAX_VALUE
        && type().holds((double) zero)
        && centred)) {
      throw refusal("has the scale " + scale + " and the zero point " + zero);
    }
    return new Codes(type(), scale, (int) zero);
  }

  Codes codes() {
    if (scaleCount() > 1) {
      throw refusal("has a scale for each channel, which only weights may have");
    }
    return codes(0);
  }

  /** Refuses scales that vary along any other axis. */
  void requireChannelsAlong(int axis) {
    int[] shape = shape();
    if (scaleCount() > 1
        && (quantization().integer(6) != axis
            || shape[Shapes.axis(axis, shape.length)] != scaleCount())) {
      throw refusal("has " + scaleCount() + " scales, which are not those of its channels");
    }
  }

  /** The scale of each channel of weights. Only uint8 ones may have a zero point, and one scale. */
  float[] weightScales(int channels, ElementType type) {
    require(type);
    float[] scales = new float[channels];
    for (int c = 0; c < channels; c++) {
      Codes codes = type == ElementType.UINT8 ? codes() : codes(c);
      if (type != ElementType.UINT8 && codes.zero() != 0) {
        throw refusal("has a zero point, which runtimes treat differently in int8 weights");
      }
      scales[c] = codes.scale();
    }
    return scales;
  }

  /** Whether a code means the same in both. */
  boolean isCodedLike(StoredTensor other) {
    return type() == other.type()
        && isQuantised() == other.isQuantised()
        && (!isQuantised() || codes().equals(other.codes()));
  }

  /** Its stored values. Codes become the float32 tensor of the numbers that they stand for. */
  Constant constant(MemoryBudget budget) {
    ElementType type = type();
    int[] shape = shape();
    if (fields.has(6)) {
      throw refusal("is stored sparsely, which is not supported");
    }
    if ((long) Shapes.size(shape) * type.bits() / Byte.SIZE != data.limit()) {
      throw refusal("has " + data.limit() + " bytes for the shape " + Arrays.toString(shape));
    }
    if (type == ElementType.FLOAT32 && Shapes.size(shape) >= Numbers.MANY) {
      return new Constant(type, shape, Numbers.of(data.asFloatBuffer()), 0, "", 0);
    }
    double[] values = budget.doubles(Shapes.size(shape));
    for (int j = 0; j < values.length; j++) {
      values[j] =
          switch (type) {
            case FLOAT32 -> data.getFloat(j * Float.BYTES);
            case FLOAT16 ->
                type.format().decode(Short.toUnsignedInt(data.getShort(j * Short.BYTES)));
            case INT64 -> (double) data.getLong(j * Long.BYTES);
            case INT32 -> data.getInt(j * Integer.BYTES);
            case INT16 -> data.getShort(j * Short.BYTES);
            case INT8 -> data.get(j);
            default -> Byte.toUnsignedInt(data.get(j));
          };
    }
    if (!isQuantised()) {
      return new Constant(type, shape, values);
    }
    int axis = quantization().integer(6);
    requireChannelsAlong(axis);
    int channels = scaleCount();
    int run =
        channels == 1
            ? values.length
            : Shapes.size(shape, Shapes.axis(axis, shape.length) + 1, shape.length);
    for (int c = 0; c < channels; c++) {
      Codes codes = codes(c);
      for (int start = c * run; start < values.length; start += channels * run) {
        for (int j = start; j < start + run; j++) {
          values[j] = (values[j] - codes.zero()) * codes.scale();
        }
      }
    }
    return new Constant(ElementType.FLOAT32, shape, values);
  }

  /** As a port, which takes real numbers if it has a scale to convert them by. */
  DeclaredInput declared(String portName) {
    int[] shape = shape();
    int[] signature = fields.integers(7);
    List<DeclaredInput.Axis> axes = new ArrayList<>();
    for (int a = 0; a < shape.length; a++) {
      boolean dynamic = signature.length == shape.length && signature[a] < 0;
      axes.add(new DeclaredInput.Axis(dynamic ? 0 : shape[a], ""));
    }
    return new DeclaredInput(portName, isQuantised() ? "float32" : typeName(), axes);
  }

  Refusal refusal(String what) {
    return new Refusal("the tensor " + Names.quoted(name) + " " + what);
  }
}
