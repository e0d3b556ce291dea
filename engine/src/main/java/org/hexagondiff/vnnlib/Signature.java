package org.hexagondiff.vnnlib;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a file declares of one network.
 *
 * @param equalTo the earlier network that is the same model, if any
 */
public record Signature(String name, @Nullable String equalTo, Tensor input, Tensor output) {
  /** A declared input or output, with its number of elements and the line that declares it. */
  public record Tensor(String name, String type, List<Integer> shape, int size, int line) {
    public boolean isFloat32() {
      return type.equalsIgnoreCase("float32");
    }
  }
}
