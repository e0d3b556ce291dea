package org.hexagondiff.graph;

/** How much memory each kind of work may take, and up to how many inputs each technique pays. */
public final class Limits {
  /** All that there is. */
  public static final long HEAP = Runtime.getRuntime().maxMemory();

  /** For reading a model, beyond what its size earns. The other half is for the second model. */
  public static final long READING_BYTES = Math.min(2L << 30, HEAP / 2);

  /** For what reading one model holds at once. Its first copy is dropped before a second's. */
  public static final long MODEL_BYTES = HEAP / 8 * 5;

  /** For the open subproblems of one call. Past this it goes depth first, which needs no more. */
  public static final long OPEN_BYTES = Math.min(1L << 30, HEAP / 4);

  /** For the rows of the threads that help with one pass. Fewer threads help if need be. */
  public static final long HELPER_BYTES = HEAP / 4;

  /** For the affine forms of one forward pass. */
  public static final long FORWARD_BYTES =
      forwardBytes(HEAP, Runtime.getRuntime().availableProcessors());

  /** The same with few inputs to halve, since that gains more than many symbols would. */
  public static final long HALVING_FORWARD_BYTES = Math.min(FORWARD_BYTES, 100_000_000);

  /** For the coefficients of one trace. Longer pieces would save little. */
  public static final long TRACE_BYTES = Math.min(HEAP / 6, 320L << 20);

  /** For one thread's cuts. The splits that find no room have only their multipliers. */
  public static final long CUT_BYTES = Math.min(HEAP / 64, 64L << 20);

  /** Above this many neurons, a block of rows of the usual height takes too much memory. */
  public static final int FULL_BLOCK_NEURONS = 1 << 19;

  /** Halving so few inputs converges soon whatever the first bounds are, and beats more rows. */
  public static final int FEW_TO_HALVE = 3;

  /** A box of so few inputs is wide in each, if it needs halving at all. */
  public static final int FEW_AND_WIDE = 8;

  /** Random points cover a box of so few inputs well enough to be worth their cost. */
  public static final int FEW_TO_SAMPLE = 16;

  /** With more inputs, no single one has a share of the widths that is worth measuring. */
  public static final int FEW_TO_RANK = 32;

  /** So few kinks are split one by one, and every row is worth a simplex over their cuts. */
  public static final int FEW_KINKS = 32;

  private Limits() {}

  public static Refusal heapTooSmall() {
    return new Refusal(
        "the model does not fit in a heap of " + (HEAP >> 20) + " MiB; ask for a larger one",
        Refusal.Needs.HEAP);
  }

  /**
   * A core's share of half the heap. But a small heap on many cores is meant for few threads, so a
   * pass may always take half a gigabyte, up to a fifth of the heap.
   */
  public static long forwardBytes(long heap, int cores) {
    return Math.min(heap / 5, Math.max(1L << 29, heap / 2 / cores));
  }
}
