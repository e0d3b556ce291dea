package org.hexagondiff.tflite;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.hexagondiff.graph.Refusal;

/** The operators that are read. */
final class TfliteOperators {
  /** For an operator whose table of options, if it has one, holds nothing. */
  private static final int NO_OPTIONS = -1;

  private static final int ANY = Integer.MAX_VALUE;

  /**
   * @param inputs the most that it takes
   * @param options the number of its kind of options in the schema
   * @param fields how many of those options the lowering knows
   */
  private record Row(int inputs, int options, int fields, Consumer<OperatorCall> lowering) {}

  private static final Map<String, Row> ROWS = new TreeMap<>();

  static {
    put("CONV_2D", 3, 1, 7, LinearOperators::convolution);
    put("DEPTHWISE_CONV_2D", 3, 2, 7, LinearOperators::depthwise);
    put("TRANSPOSE_CONV", 4, 49, 5, LinearOperators::transposed);
    put("FULLY_CONNECTED", 3, 8, 5, LinearOperators::dense);
    put("BATCH_MATMUL", 2, 101, 3, LinearOperators::matrixProduct);

    put("AVERAGE_POOL_2D MAX_POOL_2D", 1, 5, 6, GroupOperators::pool);
    put("MEAN SUM REDUCE_MAX REDUCE_MIN REDUCE_PROD", 2, 27, 1, GroupOperators::reduction);
    put("SOFTMAX", 1, 9, 1, GroupOperators::softmax);
    put("LOG_SOFTMAX", 1, NO_OPTIONS, 0, GroupOperators::logSoftmax);

    put("ADD", 2, 11, 2, ElementwiseOperators::arithmetic);
    put("SUB", 2, 28, 2, ElementwiseOperators::arithmetic);
    put("MUL", 2, 21, 1, ElementwiseOperators::arithmetic);
    put("DIV", 2, 29, 1, ElementwiseOperators::arithmetic);
    put("MAXIMUM MINIMUM", 2, NO_OPTIONS, 0, ElementwiseOperators::extremum);
    put("PRELU SQUARED_DIFFERENCE", 2, NO_OPTIONS, 0, ElementwiseOperators::ofTwo);
    put("LESS LOGICAL_AND", 2, NO_OPTIONS, 0, ElementwiseOperators::condition);
    put("GREATER", 2, NO_OPTIONS, 0, ElementwiseOperators::greater);
    put("SELECT SELECT_V2", 3, NO_OPTIONS, 0, ElementwiseOperators::select);
    put("RELU RELU6 RELU_N1_TO_1 RELU_0_TO_1", 1, NO_OPTIONS, 0, ElementwiseOperators::clip);
    put("LOGISTIC TANH HARD_SWISH", 1, NO_OPTIONS, 0, ElementwiseOperators::curve);
    put("ABS ELU EXP LOG RSQRT", 1, NO_OPTIONS, 0, ElementwiseOperators::function);
    put("NEG SQRT SQUARE SIN COS", 1, NO_OPTIONS, 0, ElementwiseOperators::ofFloat);
    put("GELU", 1, 116, 1, ElementwiseOperators::function);
    put("LEAKY_RELU", 1, 75, 1, ElementwiseOperators::leakyRelu);
    put("QUANTIZE", 1, NO_OPTIONS, 0, ElementwiseOperators::quantize);
    put("DEQUANTIZE", 1, NO_OPTIONS, 0, ElementwiseOperators::dequantize);
    put("CAST", 1, 37, 2, ElementwiseOperators::cast);

    put("RESHAPE", 2, 17, 1, ShapeOperators::reshape);
    put("SQUEEZE", 1, 30, 1, ShapeOperators::squeeze);
    put("EXPAND_DIMS", 2, NO_OPTIONS, 0, ShapeOperators::expand);
    put("SHAPE", 1, 55, 1, ShapeOperators::shape);
    put("FILL", 2, NO_OPTIONS, 0, ShapeOperators::fill);
    put("BROADCAST_TO", 2, NO_OPTIONS, 0, ShapeOperators::broadcast);
    put("TILE", 2, NO_OPTIONS, 0, ShapeOperators::tile);
    put("TRANSPOSE", 2, NO_OPTIONS, 0, ShapeOperators::transpose);
    put("CONCATENATION", ANY, 10, 2, ShapeOperators::concatenation);
    put("PACK", ANY, 59, 2, ShapeOperators::pack);

    put("SLICE", 3, NO_OPTIONS, 0, SliceOperators::slice);
    put("STRIDED_SLICE", 4, 32, 6, SliceOperators::strided);
    put("SPLIT", 2, 35, 1, SliceOperators::split);
    put("SPLIT_V", 3, 79, 1, SliceOperators::splitBySizes);
    put("UNPACK", 1, 64, 2, SliceOperators::unpack);
    put("GATHER", 2, 23, 2, SliceOperators::gather);
    put("REVERSE_V2", 2, NO_OPTIONS, 0, SliceOperators::reverse);

    put("PAD", 2, NO_OPTIONS, 0, ImageOperators::pad);
    put("PADV2", 3, NO_OPTIONS, 0, ImageOperators::pad);
    put("MIRROR_PAD", 2, 77, 1, ImageOperators::mirror);
    put("RESIZE_NEAREST_NEIGHBOR", 2, 74, 2, ImageOperators::nearest);
    put("RESIZE_BILINEAR", 2, 15, 4, ImageOperators::bilinear);
    put("SPACE_TO_DEPTH", 1, 19, 1, ImageOperators::spaceToDepth);
    put("DEPTH_TO_SPACE", 1, 94, 1, ImageOperators::depthToSpace);
    put("SPACE_TO_BATCH_ND", 3, NO_OPTIONS, 0, ImageOperators::spaceToBatch);
    put("BATCH_TO_SPACE_ND", 3, NO_OPTIONS, 0, ImageOperators::batchToSpace);

    put("UNIDIRECTIONAL_SEQUENCE_LSTM", 24, 71, 6, FusedLstm::lower);
    put("WHILE", ANY, 93, 2, WhileLoop::lower);
  }

  private TfliteOperators() {}

  private static void put(
      String kinds, int inputs, int options, int fields, Consumer<OperatorCall> lowering) {
    for (String kind : kinds.split(" ", -1)) {
      ROWS.put(kind, new Row(inputs, options, fields, lowering));
    }
  }

  static List<String> names() {
    return List.copyOf(ROWS.keySet());
  }

  static boolean supports(String kind) {
    return ROWS.containsKey(kind);
  }

  static void lower(OperatorCall call) {
    Row row = Objects.requireNonNull(ROWS.get(call.operator.kind()));
    if (call.inputCount() > row.inputs) {
      throw new Refusal("it has " + call.inputCount() + " inputs, and takes at most " + row.inputs);
    }
    boolean fits = row.options == NO_OPTIONS || row.options == call.operator.fields().choice(3);
    if (call.options.isPresent() && !fits) {
      throw new Refusal("it has the options of another operator");
    }
    int unknown = call.options.firstFrom(row.fields);
    if (unknown >= 0) {
      throw new Refusal("its option number " + unknown + " is newer than this reader");
    }
    row.lowering.accept(call);
  }
}
