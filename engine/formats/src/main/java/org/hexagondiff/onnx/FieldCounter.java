package org.hexagondiff.onnx;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.io.InputStream;
import org.hexagondiff.files.ModelLimits;
import org.hexagondiff.graph.Refusal;
import org.jspecify.annotations.Nullable;

/** Counts a model's fields before it is parsed: two bytes of a file can become a large object. */
final class FieldCounter {
  /** The messages of the schema that hold others, and {@code FLAT} for the rest. */
  private enum Message {
    MODEL,
    FUNCTION,
    GRAPH,
    NODE,
    ATTRIBUTE,
    TENSOR,
    PORT,
    TYPE,
    TENSOR_TYPE,
    SHAPE,
    FLAT
  }

  private final CodedInputStream in;
  private final boolean packed;
  private long fields;
  private int nodes;
  private int depth;

  private FieldCounter(CodedInputStream in, boolean packed) {
    this.in = in;
    this.packed = packed;
  }

  /** Returns the number of bytes; only a packed file can have too many by now. */
  static int check(InputStream stream, boolean packed) throws IOException {
    FieldCounter counter = new FieldCounter(CodedInputStream.newInstance(stream), packed);
    counter.count(Message.MODEL);
    return counter.in.getTotalBytesRead();
  }

  private void count(Message message) throws IOException {
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      int type = WireFormat.getTagWireType(tag);
      int field = WireFormat.getTagFieldNumber(tag);
      if (type == WireFormat.WIRETYPE_START_GROUP || type == WireFormat.WIRETYPE_END_GROUP) {
        throw new InvalidProtocolBufferException("ONNX has no groups");
      }
      if (type != WireFormat.WIRETYPE_LENGTH_DELIMITED) {
        add(1);
        in.skipField(tag);
        continue;
      }
      int length = in.readRawVarint32();
      if (packed && (long) in.getTotalBytesRead() + length > ModelLimits.BYTES) {
        throw ModelLimits.tooLarge("the unpacked file");
      }
      if (packed) {
        ModelLimits.requireRoom((long) in.getTotalBytesRead() + length);
      }
      add(holdsLongs(message, field) ? Math.max(1, length) : 1);
      Message inner = inner(message, field);
      if (inner == null) {
        in.skipRawBytes(length);
        continue;
      }
      if (inner == Message.NODE && ++nodes > ModelLimits.NODES) {
        throw new Refusal("the model has more than " + ModelLimits.NODES + " nodes, the limit");
      }
      if (inner == Message.GRAPH && ++depth > ModelLimits.NESTING) {
        throw ModelLimits.tooDeep();
      }
      int outer = in.pushLimit(length);
      count(inner);
      depth -= inner == Message.GRAPH ? 1 : 0;
      in.popLimit(outer);
    }
  }

  private void add(int count) {
    fields += count;
    if (fields > ModelLimits.FIELDS) {
      throw new Refusal("the model has more than " + ModelLimits.FIELDS + " fields, the limit");
    }
  }

  /** In these lists each byte can become a long. */
  private static boolean holdsLongs(Message message, int field) {
    return message == Message.TENSOR
        ? field == Wire.Tensor.DIMS_FIELD_NUMBER
            || field == Wire.Tensor.LONGS_FIELD_NUMBER
            || field == Wire.Tensor.UNSIGNED_FIELD_NUMBER
        : message == Message.ATTRIBUTE && field == Wire.Attribute.INTEGERS_FIELD_NUMBER;
  }

  private static @Nullable Message inner(Message message, int field) {
    return switch (message) {
      case MODEL ->
          switch (field) {
            case Wire.Model.GRAPH_FIELD_NUMBER -> Message.GRAPH;
            case Wire.Model.OPSET_FIELD_NUMBER -> Message.FLAT;
            case Wire.Model.FUNCTION_FIELD_NUMBER -> Message.FUNCTION;
            default -> null;
          };
      case FUNCTION ->
          switch (field) {
            case Wire.Function.NODE_FIELD_NUMBER -> Message.NODE;
            case Wire.Function.OPSET_FIELD_NUMBER -> Message.FLAT;
            case Wire.Function.PRESET_FIELD_NUMBER -> Message.ATTRIBUTE;
            default -> null;
          };
      case GRAPH ->
          switch (field) {
            case Wire.Graph.NODE_FIELD_NUMBER -> Message.NODE;
            case Wire.Graph.INITIALIZER_FIELD_NUMBER -> Message.TENSOR;
            case Wire.Graph.INPUT_FIELD_NUMBER, Wire.Graph.OUTPUT_FIELD_NUMBER -> Message.PORT;
            default -> null;
          };
      case NODE -> field == Wire.Node.ATTRIBUTE_FIELD_NUMBER ? Message.ATTRIBUTE : null;
      case ATTRIBUTE ->
          switch (field) {
            case Wire.Attribute.TENSOR_FIELD_NUMBER -> Message.TENSOR;
            case Wire.Attribute.GRAPH_FIELD_NUMBER -> Message.GRAPH;
            default -> null;
          };
      case TENSOR -> field == Wire.Tensor.EXTERNAL_FIELD_NUMBER ? Message.FLAT : null;
      case PORT -> field == Wire.Port.TYPE_FIELD_NUMBER ? Message.TYPE : null;
      case TYPE -> field == Wire.Type.TENSOR_FIELD_NUMBER ? Message.TENSOR_TYPE : null;
      case TENSOR_TYPE -> field == Wire.TensorType.SHAPE_FIELD_NUMBER ? Message.SHAPE : null;
      case SHAPE -> field == Wire.Shape.DIMENSION_FIELD_NUMBER ? Message.FLAT : null;
      case FLAT -> null;
    };
  }
}
