package org.hexagondiff.onnx;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns an ONNX file into a graph. */
public final class OnnxReader {
  public static final int OLDEST_OPSET = 8;
  public static final int NEWEST_OPSET = 21;

  private OnnxReader() {}

  public static Model read(Path file, @Nullable String output) {
    throw new UnsupportedOperationException("not built yet");
  }

  public static List<String> operators() {
    throw new UnsupportedOperationException("not built yet");
  }
}
