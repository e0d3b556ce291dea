package org.hexagondiff.vnnlib;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a file declares of one network.
 *
 * @param equalTo the earlier network that is the same model, if any
 * @param isomorphic whether it is said to be the earlier network with other weights
 */
public record Signature(
    String name,
    @Nullable String equalTo,
    boolean isomorphic,
    List<Tensor> inputs,
    List<Tensor> outputs) {
  /** All inputs as one tensor. */
  public Tensor input() {
    return joined(inputs);
  }

  /** All outputs as one tensor. */
  public Tensor output() {
    return joined(outputs);
  }

  /** The only tensor, or a flat one that runs through them all. */
  public static Tensor joined(List<Tensor> parts) {
    Tensor first = parts.get(0);
    if (parts.size() == 1) {
      return first;
    }
    int size = parts.stream().mapToInt(Tensor::size).sum();
    String name = first.name() + " to " + parts.get(parts.size() - 1).name();
    return new Tensor(name, first.type(), List.of(size), size, first.line());
  }

  /** A declared input or output, with its number of elements and the line that declares it. */
  public record Tensor(String name, String type, List<Integer> shape, int size, int line) {
    public boolean isFloat32() {
      return type.equalsIgnoreCase("float32");
    }
  }
}
