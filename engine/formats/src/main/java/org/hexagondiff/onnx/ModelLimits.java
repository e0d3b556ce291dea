package org.hexagondiff.onnx;

import org.hexagondiff.graph.Refusal;

/** How large a model file may be. */
final class ModelLimits {
  /** For the file once unpacked, and again for its external data. */
  static final int BYTES = 256 << 20;

  static final int NODES = 50_000;

  /** Graphs within graphs, as the branches of If are. */
  static final int NESTING = 16;

  /** Calls within calls of a model's own functions. */
  static final int CALLS = 64;

  /** Names, attributes, dimensions and so on, each of which becomes an object. */
  static final int FIELDS = 1 << 20;

  /** What reading may allocate for each stored byte, beyond its fixed share of the heap. */
  static final long MEMORY_PER_BYTE = 64;

  private ModelLimits() {}

  static Refusal tooDeep() {
    return new Refusal("its graphs are nested more than " + NESTING + " deep, the limit");
  }

  static Refusal tooLarge(String what) {
    return new Refusal(what + " is larger than " + (BYTES >> 20) + " MiB, the limit");
  }
}
