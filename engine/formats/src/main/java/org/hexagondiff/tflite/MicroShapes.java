package org.hexagondiff.tflite;

import java.util.Arrays;
import java.util.Set;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tflite.TfliteFile.Operator;
import org.hexagondiff.tflite.TfliteFile.Subgraph;

/**
 * Micro takes each tensor's shape from the file, where LiteRT works it out. The converter stores 1
 * for any length that depends on an open axis, so Micro may compute only a part of a tensor.
 */
final class MicroShapes {
  private static final Set<String> MISSING =
      Set.of("GELU", "REDUCE_PROD", "RELU_0_TO_1", "RELU_N1_TO_1", "SELECT", "TILE");

  /** False once it is certain that Micro cannot run the model as it is asked about. */
  private boolean mayRun;

  MicroShapes(Subgraph main) {
    mayRun = main.operators().stream().noneMatch(operator -> isMissing(operator, main));
  }

  private static boolean isMissing(Operator operator, Subgraph main) {
    String types = typeOf(operator, 0, main) + " " + typeOf(operator, 1, main);
    return switch (operator.kind()) {
      case "DEQUANTIZE" -> types.startsWith("float16");
      case "CONV_2D", "FULLY_CONNECTED" -> types.equals("float32 int8");
      default -> MISSING.contains(operator.kind());
    };
  }

  private static String typeOf(Operator operator, int input, Subgraph main) {
    int tensor = input < operator.inputs().length ? operator.inputs()[input] : TfliteFile.ABSENT;
    return tensor == TfliteFile.ABSENT ? "" : main.tensors().get(tensor).typeName();
  }

  boolean mayRun() {
    return mayRun;
  }

  /** Micro cannot resize an input. */
  void enter(StoredTensor input, int[] shape) {
    mayRun &= Arrays.equals(input.shape(), shape);
  }

  /** Holds an output's true shape against the stored one. */
  void check(OperatorCall call, StoredTensor output, int[] shape) {
    int[] stored = output.shape();
    // This is the one kernel that is sure to notice.
    mayRun &= !call.operator.kind().equals("RESHAPE") || Shapes.size(stored) == Shapes.size(shape);
    boolean single = Shapes.size(stored) == 1 && Shapes.size(shape) == 1;
    if (mayRun && !single && !Arrays.equals(stored, shape)) {
      call.refuseOn(
          Backend.MICRO,
          "keeps the stored shape "
              + Arrays.toString(stored)
              + " where "
              + Arrays.toString(shape)
              + " is due; convert the model with a fixed batch size");
    }
  }
}
