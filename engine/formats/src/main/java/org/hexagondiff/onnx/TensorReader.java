package org.hexagondiff.onnx;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Numbers;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Names;
import org.hexagondiff.tensor.Shapes;
import org.jspecify.annotations.Nullable;

/** Decodes stored tensors and attributes. */
final class TensorReader {
  private static final int EXTERNAL = 1;
  static final int FLOAT = 1;
  static final int INT = 2;
  private static final int STRING = 3;
  private static final int TENSOR = 4;
  private static final int FLOATS = 6;
  private static final int INTS = 7;
  private static final int STRINGS = 8;

  private final MemoryBudget budget;
  private final ExternalData external;

  /** What was read, if the model is lowered again for each sample. */
  private @Nullable Map<Wire.Tensor, Constant> kept;

  TensorReader(MemoryBudget budget, ExternalData external) {
    this.budget = budget;
    this.external = external;
  }

  Attributes attributes(List<Wire.Attribute> stored) {
    Attributes attributes = new Attributes();
    for (Wire.Attribute attribute : stored) {
      if (!attribute.getReference().isEmpty()) {
        throw new Refusal("an attribute refers to that of a call, outside any function");
      }
      attributes.put(attribute.getName(), value(attribute));
    }
    return attributes;
  }

  private Object value(Wire.Attribute attribute) {
    return switch (attribute.getType()) {
      case FLOAT -> attribute.getNumber();
      case INT -> attribute.getInteger();
      case STRING -> attribute.getText();
      case TENSOR -> read(attribute.getTensor());
      case FLOATS -> {
        float[] numbers = new float[attribute.getNumbersCount()];
        for (int i = 0; i < numbers.length; i++) {
          numbers[i] = (float) requireNumber(attribute.getNumbers(i));
        }
        yield numbers;
      }
      case INTS -> attribute.getIntegersList().stream().mapToLong(Long::longValue).toArray();
      case STRINGS -> {
        String[] texts = new String[attribute.getStringsCount()];
        for (int i = 0; i < texts.length; i++) {
          texts[i] = attribute.getStrings(i).toStringUtf8();
        }
        yield texts;
      }
      default -> attribute;
    };
  }

  /** From now on, large tensors are decoded once. */
  void keepTensors() {
    kept = kept == null ? new IdentityHashMap<>() : kept;
  }

  Constant read(Wire.Tensor tensor) {
    Constant known = kept == null ? null : kept.get(tensor);
    Constant constant = known == null ? decoded(tensor) : known;
    if (kept != null && (constant.size() >= Numbers.MANY || tensor.getLocation() == EXTERNAL)) {
      kept.put(tensor, constant);
    }
    return constant;
  }

  boolean keepsTensors() {
    return kept != null;
  }

  private Constant decoded(Wire.Tensor tensor) {
    try {
      ElementType type = ElementType.of(tensor.getType());
      Shapes.requireRank(tensor.getDimsCount());
      int[] shape = new int[tensor.getDimsCount()];
      for (int a = 0; a < shape.length; a++) {
        shape[a] = Shapes.dimension(tensor.getDims(a));
      }
      return new Constant(type, shape, values(tensor, type, Shapes.size(shape)), 0, "", 0);
    } catch (Refusal refusal) {
      String name = tensor.getName().isEmpty() ? "" : " " + Names.quoted(tensor.getName());
      throw new Refusal("the tensor" + name + ": " + refusal.getMessage(), refusal);
    }
  }

  private Numbers values(Wire.Tensor tensor, ElementType type, int size) {
    long bytes = ((long) size * type.bits() + 7) / 8;
    if (tensor.getLocation() == EXTERNAL) {
      return raw(external.read(tensor.getExternalList(), bytes), type, size);
    }
    if (tensor.hasRaw()) {
      requireCount(tensor.getRaw().size(), bytes, " bytes");
      return raw(tensor.getRaw().asReadOnlyByteBuffer(), type, size);
    }
    int stored =
        switch (type) {
          case FLOAT32 -> tensor.getFloatsCount();
          case FLOAT64 -> tensor.getDoublesCount();
          case INT64 -> tensor.getLongsCount();
          case UINT32, UINT64 -> tensor.getUnsignedCount();
          default -> tensor.getIntsCount();
        };
    requireCount(stored, type.bits() < Byte.SIZE ? bytes : size, " values");
    return decoded(
        type,
        size,
        new IntToDoubleFunction() {
          @Override
          public double applyAsDouble(int i) {
            return switch (type) {
              case FLOAT32 -> tensor.getFloats(i);
              case FLOAT64 -> tensor.getDoubles(i);
              case INT64 -> (double) tensor.getLongs(i);
              case UINT32, UINT64 -> whole(type, tensor.getUnsigned(i));
              case INT4, UINT4, FLOAT4E2M1 -> narrow(type, tensor.getInts(i / 2) >> (i % 2 * 4));
              case INT2, UINT2 -> narrow(type, tensor.getInts(i / 4) >> (i % 4 * 2));
              default -> narrow(type, tensor.getInts(i));
            };
          }
        });
  }

  private Numbers raw(ByteBuffer buffer, ElementType type, int size) {
    ByteBuffer bytes = buffer.slice().order(ByteOrder.LITTLE_ENDIAN);
    if (type == ElementType.FLOAT32 && size >= Numbers.MANY) {
      Numbers view = Numbers.of(bytes.asFloatBuffer());
      requireNumber(view.largest());
      return view;
    }
    if ((type == ElementType.INT8 || type == ElementType.UINT8) && size >= Numbers.MANY_CODES) {
      return Numbers.ofBytes(budget, bytes, type == ElementType.INT8);
    }
    if (type == ElementType.FLOAT32) {
      // One bulk copy: reading singly from a buffer is slow until it is compiled.
      float[] floats = new float[size];
      bytes.asFloatBuffer().get(floats);
      double[] values = budget.doubles(size);
      for (int i = 0; i < size; i++) {
        values[i] = requireNumber(floats[i]);
      }
      return Numbers.of(values);
    }
    return decoded(
        type,
        size,
        new IntToDoubleFunction() {
          @Override
          public double applyAsDouble(int i) {
            return switch (type.bits()) {
              case 2 -> narrow(type, bytes.get(i / 4) >> (i % 4 * 2));
              case 4 -> narrow(type, bytes.get(i / 2) >> (i % 2 * 4));
              case 8 -> narrow(type, bytes.get());
              case 16 -> narrow(type, bytes.getShort());
              case 32 -> narrow(type, bytes.getInt());
              default -> type.isFloating() ? bytes.getDouble() : whole(type, bytes.getLong());
            };
          }
        });
  }

  /** Asks for each element in turn. Many of a floating type that floats hold are kept as such. */
  private Numbers decoded(ElementType type, int size, IntToDoubleFunction element) {
    if (size >= Numbers.MANY && type.isFloating() && type != ElementType.FLOAT64) {
      float[] floats = budget.floats(size);
      for (int i = 0; i < size; i++) {
        floats[i] = (float) requireNumber(element.applyAsDouble(i));
      }
      return Numbers.of(FloatBuffer.wrap(floats));
    }
    double[] values = budget.doubles(size);
    for (int i = 0; i < size; i++) {
      values[i] = requireNumber(element.applyAsDouble(i));
    }
    return Numbers.of(values);
  }

  /** The value in the low bits. */
  private static double narrow(ElementType type, int bits) {
    if (type.isFloating()) {
      return type.format().decode(bits);
    }
    if (type == ElementType.BOOL) {
      return bits == 0 ? 0 : 1;
    }
    int spare = Integer.SIZE - type.bits();
    return type.least == 0
        ? Integer.toUnsignedLong((bits << spare) >>> spare)
        : (bits << spare) >> spare;
  }

  private static double whole(ElementType type, long bits) {
    return type.least == 0 && bits < 0 ? (double) bits + 0x1p64 : (double) bits;
  }

  private static double requireNumber(double value) {
    if (Double.isNaN(value)) {
      throw new Refusal("a weight is NaN");
    }
    return value;
  }

  private static void requireCount(long stored, long needed, String unit) {
    if (stored != needed) {
      throw new Refusal("it has " + stored + unit + ", but its shape needs " + needed);
    }
  }
}
