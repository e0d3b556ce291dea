package org.hexagondiff.app.standard;

import com.google.protobuf.CodedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import org.hexagondiff.Specification.Tensor;
import org.hexagondiff.app.ask.OutputGuard;

/** The three forms in which a satisfying assignment is written. */
public final class Assignments {
  // Field numbers and element types of ONNX's TensorProto.
  private static final int DIMS = 1;
  private static final int DATA_TYPE = 2;
  private static final int NAME = 8;
  private static final int RAW_DATA = 9;
  private static final int FLOAT = 1;
  private static final int DOUBLE = 11;

  private Assignments() {}

  /** The standard's text: a heading for each variable, then one value a line. */
  public static String tensors(List<Variable> variables) {
    StringBuilder text = new StringBuilder();
    for (Variable variable : variables) {
      Tensor tensor = variable.tensor();
      StringJoiner shape = new StringJoiner(",", "[", "]");
      for (int dimension : tensor.shape()) {
        shape.add(Integer.toString(dimension));
      }
      text.append(tensor.name() + " " + tensor.type() + " " + shape + "\n");
      for (int i = 0; i < variable.values().length; i++) {
        text.append(decimal(variable.value(i))).append('\n');
      }
    }
    return text.toString();
  }

  /** The competition's text for version 1.0: a list of pairs such as {@code (X_0 0.25)}. */
  static String pairs(List<Variable> variables) {
    StringJoiner text = new StringJoiner("\n ", "(", ")\n");
    for (Variable variable : variables) {
      for (int i = 0; i < variable.values().length; i++) {
        text.add("(" + variable.tensor().name() + "_" + i + " " + decimal(variable.value(i)) + ")");
      }
    }
    return text.toString();
  }

  /** Writes each variable to {@code NAME.pb} as a TensorProto; a real one holds doubles. */
  public static void serialise(List<Variable> variables, Path folder, OutputGuard guard)
      throws IOException {
    for (Variable variable : variables) {
      guard.writes("--serialise-assignments", folder.resolve(variable.tensor().name() + ".pb"));
    }
    for (Variable variable : variables) {
      Tensor tensor = variable.tensor();
      try (OutputStream file = Files.newOutputStream(folder.resolve(tensor.name() + ".pb"))) {
        CodedOutputStream proto = CodedOutputStream.newInstance(file);
        for (int dimension : tensor.shape()) {
          proto.writeInt64(DIMS, dimension);
        }
        proto.writeInt32(DATA_TYPE, variable.isFloat32() ? FLOAT : DOUBLE);
        proto.writeString(NAME, tensor.name());
        proto.writeByteArray(RAW_DATA, raw(variable));
        proto.flush();
      }
    }
  }

  private static byte[] raw(Variable variable) {
    int width = variable.isFloat32() ? Float.BYTES : Double.BYTES;
    ByteBuffer bytes =
        ByteBuffer.allocate(width * variable.values().length).order(ByteOrder.LITTLE_ENDIAN);
    for (double value : variable.values()) {
      if (variable.isFloat32()) {
        bytes.putFloat((float) value);
      } else {
        bytes.putDouble(value);
      }
    }
    return bytes.array();
  }

  /** Reads back as the same double, and has no exponent because the grammar has none. */
  private static String decimal(double value) {
    return Double.isFinite(value)
        ? BigDecimal.valueOf(value).toPlainString()
        : Double.toString(value);
  }
}
