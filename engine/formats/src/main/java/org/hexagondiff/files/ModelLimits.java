package org.hexagondiff.files;

import org.hexagondiff.graph.Limits;
import org.hexagondiff.graph.Refusal;

/** How large a model file may be. */
public final class ModelLimits {
  /** For the file once unpacked, and again for its external data: protobuf's own limit. */
  public static final int BYTES = Integer.MAX_VALUE - 8;

  public static final int NODES = 50_000;

  /** Graphs within graphs, as the branches of If are. */
  public static final int NESTING = 16;

  /** Calls within calls of a model's own functions. */
  public static final int CALLS = 64;

  /** Names, attributes, dimensions and so on, each of which becomes an object. */
  public static final int FIELDS = 1 << 20;

  /** What reading may allocate for each stored byte, beyond its fixed share of the heap. */
  public static final long MEMORY_PER_BYTE = 64;

  private ModelLimits() {}

  public static Refusal tooDeep() {
    return new Refusal("its graphs are nested more than " + NESTING + " deep, the limit");
  }

  public static Refusal tooLarge(String what) {
    return new Refusal(what + " is larger than 2 GiB, the limit");
  }

  /** While a model is read its weights are held twice: as stored, and as its layers order them. */
  public static void requireRoom(long storedBytes) {
    if (2 * storedBytes > Limits.MODEL_BYTES) {
      throw Limits.heapTooSmall();
    }
  }
}
