package org.hexagondiff.tflite;

import com.google.flatbuffers.Table;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Refusal;

/**
 * A FlatBuffers table, whose fields go by their numbers in the schema. The library trusts every
 * offset, so each is checked here. Many tables may point at one vector, so each copy is paid for.
 */
final class Fields extends Table {
  private static final int TABLE_BYTES = 128;
  private static final int MOST_FIELDS = 32;

  private final MemoryBudget budget;

  /** No table stands at 0, so that position serves for one that is left out. */
  private Fields(ByteBuffer file, int position, MemoryBudget budget) {
    this.budget = budget;
    bb = file;
    if (position != 0) {
      try {
        __reset(position, file);
      } catch (IndexOutOfBoundsException outside) {
        throw damaged();
      }
    }
  }

  static Fields root(ByteBuffer file, MemoryBudget budget) {
    return new Fields(file, file.order(ByteOrder.LITTLE_ENDIAN).getInt(0), budget);
  }

  static Refusal damaged() {
    return new Refusal("not a TFLite model, or one that is cut short or damaged");
  }

  /** Where a field of so many bytes stands in this table, or 0 if it is left out. */
  private int offset(int field, int size) {
    int offset;
    try {
      offset = isPresent() ? __offset(4 + 2 * field) : 0;
    } catch (IndexOutOfBoundsException outside) {
      throw damaged();
    }
    if (offset != 0) {
      requireWithin((long) bb_pos + offset, size);
    }
    return offset;
  }

  private void requireWithin(long start, long length) {
    if (start < 0 || length < 0 || start > bb.limit() - length) {
      throw damaged();
    }
  }

  boolean isPresent() {
    return bb_pos != 0;
  }

  boolean has(int field) {
    return offset(field, 1) != 0;
  }

  /** The first field from this one on that is set, or -1. */
  int firstFrom(int field) {
    for (int next = field; next < MOST_FIELDS; next++) {
      if (has(next)) {
        return next;
      }
    }
    return -1;
  }

  /** A field of one byte, as enumerations are. */
  int choice(int field) {
    return has(field) ? Byte.toUnsignedInt(bb.get(bb_pos + offset(field, 1))) : 0;
  }

  boolean flag(int field) {
    return choice(field) != 0;
  }

  int integer(int field) {
    return integer(field, 0);
  }

  int integer(int field, int otherwise) {
    return has(field) ? bb.getInt(bb_pos + offset(field, Integer.BYTES)) : otherwise;
  }

  float number(int field) {
    return Float.intBitsToFloat(integer(field));
  }

  long wide(int field) {
    return has(field) ? bb.getLong(bb_pos + offset(field, Long.BYTES)) : 0;
  }

  /** A view of some bytes of the file. */
  ByteBuffer bytes(long start, long length) {
    requireWithin(start, length);
    return bb.slice((int) start, (int) length).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** A view of a vector whose elements have this size. One that is left out is empty. */
  ByteBuffer vector(int field, int size) {
    int offset = offset(field, Integer.BYTES);
    if (offset == 0) {
      return bytes(0, 0);
    }
    requireWithin(__indirect(bb_pos + offset), Integer.BYTES);
    return bytes(__vector(offset), (long) __vector_len(offset) * size);
  }

  int[] integers(int field) {
    ByteBuffer vector = vector(field, Integer.BYTES);
    int[] integers = budget.ints(vector.limit() / Integer.BYTES);
    vector.asIntBuffer().get(integers);
    return integers;
  }

  String text(int field) {
    ByteBuffer vector = vector(field, 1);
    budget.spend(2L * vector.limit());
    return StandardCharsets.UTF_8.decode(vector).toString();
  }

  Fields table(int field) {
    int offset = offset(field, Integer.BYTES);
    return new Fields(bb, offset == 0 ? 0 : __indirect(bb_pos + offset), budget);
  }

  List<Fields> tables(int field) {
    int count = vector(field, Integer.BYTES).limit() / Integer.BYTES;
    budget.spend((long) count * TABLE_BYTES);
    List<Fields> tables = new ArrayList<>(count);
    for (int k = 0; k < count; k++) {
      int entry = __vector(offset(field, Integer.BYTES)) + k * Integer.BYTES;
      tables.add(new Fields(bb, __indirect(entry), budget));
    }
    return tables;
  }
}
