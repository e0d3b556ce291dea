package org.hexagondiff.onnx;

import java.nio.file.Path;
import java.util.List;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.operator.Operators;
import org.jspecify.annotations.Nullable;

/** Turns an ONNX file into a graph. */
public final class OnnxReader {
  public static final int OLDEST_OPSET = 8;
  public static final int NEWEST_OPSET = 21;

  private OnnxReader() {}

  /** Reads the named output, or with null the one that holds scores. */
  public static Model read(Path file, @Nullable String output) {
    MemoryBudget budget = new MemoryBudget(Limits.BASE_MEMORY);
    Wire.Model model = ModelFile.read(file, budget);
    if (model.getGraph().getOutputCount() == 0) {
      throw new Refusal("not an ONNX model: it has no graph with an output");
    }
    TensorReader tensors = new TensorReader(budget, new ExternalData(file, budget));
    return new Lowering(model.getGraph(), opset(model), output, tensors, budget).model();
  }

  public static List<String> operators() {
    return Operators.names();
  }

  private static int opset(Wire.Model model) {
    long version = -1;
    for (Wire.Opset opset : model.getOpsetList()) {
      if (Step.isStandard(opset.getDomain())) {
        if (version >= 0 && version != opset.getVersion()) {
          throw new Refusal(
              "the model names two opsets, " + version + " and " + opset.getVersion());
        }
        version = opset.getVersion();
      }
    }
    if (version < 0) {
      throw new Refusal("the model names no ONNX opset; the file may be cut short");
    }
    if (version < OLDEST_OPSET || version > NEWEST_OPSET) {
      throw new Refusal(
          "opset " + version + " is not supported, only " + OLDEST_OPSET + " to " + NEWEST_OPSET);
    }
    return (int) version;
  }
}
