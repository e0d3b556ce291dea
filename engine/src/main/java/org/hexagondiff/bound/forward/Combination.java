package org.hexagondiff.bound.forward;

import static org.hexagondiff.bound.forward.AffineForms.NO_STRIP;
import static org.hexagondiff.kernel.symbol.Symbols.BATCH;

import java.util.Arrays;
import org.eclipse.collections.api.list.primitive.MutableDoubleList;
import org.eclipse.collections.api.list.primitive.MutableIntList;
import org.eclipse.collections.impl.list.mutable.primitive.DoubleArrayList;
import org.eclipse.collections.impl.list.mutable.primitive.IntArrayList;

/**
 * Writes down, cell by cell, how one tensor's coefficients follow from earlier ones. That gives the
 * room they need before any is computed, and lets threads take a cell each.
 *
 * <p>A <em>run</em> is some terms that read one cell. It <em>visits</em> each tile of that cell,
 * and each tile of the new tensor has a linked list of its visits.
 */
final class Combination {
  static final int END = -1;

  /** The numbers of a visit: the next one, its run's terms, and the tile that they read. */
  static final int NEXT = 0;

  static final int FIRST_TERM = 1;
  static final int END_TERM = 2;
  static final int SOURCE = 3;

  /** The store of that tile, or {@link #END} for a visit that is one {@link #fresh} coefficient. */
  static final int STORE = 4;

  private static final int VISIT = 5;

  /** Where each term's strip is in its tile. */
  int[] reads = new int[BATCH];

  /** Where the strip that it adds to is; in a matrix product, where its weights start. */
  int[] writes = new int[BATCH];

  double[] weights = new double[BATCH];
  int[] visits = new int[VISIT];

  /** Each tile's first visit. */
  final MutableIntList heads = new IntArrayList();

  /** The coefficients on new symbols. */
  final MutableDoubleList fresh = new DoubleArrayList();

  private final AffineForms[] stores;
  private AffineForms out;
  private long room;
  private boolean outgrown;

  /** The tile of each batch, if it is one of the open cell's. */
  private int[] tileOf = new int[0];

  private int terms;
  private int visitEnd;
  private int cell;
  private int strips;
  private long length;
  private int symbols;
  private long termsVisited;
  private long work;

  private int runStart;
  private int runStore;
  private int runCell;

  Combination(AffineForms[] stores) {
    this.stores = stores;
    out = stores[0];
  }

  /** Forgets all symbols. One tensor's coefficients may then be {@code most} numbers. */
  void startPass(long most) {
    room = most;
    symbols = 0;
  }

  /** Starts a tensor at its first cell. Its new symbols share no batch with earlier ones. */
  void start(AffineForms forms, Cells cells) {
    out = forms;
    out.cells = cells;
    outgrown = false;
    out.batches.clear();
    heads.clear();
    fresh.clear();
    terms = 0;
    visitEnd = 0;
    cell = 0;
    strips = 0;
    length = 0;
    runStart = 0;
    symbols = batchCount() * BATCH;
  }

  /** Sets the most numbers that the coefficients of each later tensor may be. */
  void allow(long most) {
    room = most;
  }

  long room() {
    return room;
  }

  int batchCount() {
    return (symbols + BATCH - 1) / BATCH;
  }

  /** Whether the tensor has kept within its room so far. If not, nothing more is written down. */
  boolean fits() {
    // Dropping a run frees room, but the tensor is then incomplete for good.
    outgrown |= length + visitEnd + 2L * terms > room;
    return !outgrown;
  }

  /** The numbers in the tensor's tiles. */
  int length() {
    return (int) length;
  }

  /** The multiplications written down so far, in all passes. */
  long work() {
    return work;
  }

  /** Gives a neuron of the open cell a strip, unless it has one. */
  void open(int neuron) {
    if (out.strip[neuron] == NO_STRIP) {
      out.strip[neuron] = BATCH * strips++;
    }
  }

  /** Adds a multiple of an earlier neuron's coefficients to a neuron's. */
  void term(int neuron, double weight, int store, int source) {
    if (stores[store].varies(source)) {
      open(neuron);
      list(store, source, out.strip[neuron]);
      weights[terms - 1] = weight;
    }
  }

  /** Lists an earlier neuron that varies as an operand of the cell's matrix product. */
  void list(int store, int source, int write) {
    AffineForms from = stores[store];
    int read = from.cells.of[source];
    if (read != runCell || store != runStore) {
      endRun();
      runCell = read;
      runStore = store;
    }
    if (terms == reads.length) {
      growTerms();
    }
    reads[terms] = from.strip[source];
    writes[terms++] = write;
  }

  private void growTerms() {
    reads = Arrays.copyOf(reads, 2 * terms);
    writes = Arrays.copyOf(writes, 2 * terms);
    weights = Arrays.copyOf(weights, 2 * terms);
  }

  private void endRun() {
    if (runStart < terms && fits()) {
      AffineForms from = stores[runStore];
      int end = from.firstTile[runCell + 1];
      for (int tile = from.firstTile[runCell]; tile < end; tile++) {
        visit(from.batches.get(tile), runStart, terms, from.at(runCell, tile), runStore);
      }
      termsVisited += (long) (terms - runStart) * (end - from.firstTile[runCell]);
    } else {
      terms = runStart;
    }
    runStart = terms;
  }

  int newSymbol() {
    if (tileOf.length <= symbols / BATCH) {
      tileOf = Arrays.copyOf(tileOf, 2 * (symbols / BATCH + 1));
    }
    return symbols++;
  }

  /** Takes a whole batch of symbols, and returns its first. */
  int newBatch() {
    int first = newSymbol();
    symbols = batchCount() * BATCH;
    return first;
  }

  /** Gives a neuron a coefficient on a symbol that none of its terms has. */
  void fresh(int neuron, int symbol, double coefficient) {
    open(neuron);
    visit(symbol / BATCH, fresh.size(), 0, out.strip[neuron] + symbol % BATCH, END);
    fresh.add(coefficient);
  }

  private void visit(int batch, int firstTerm, int endTerm, int source, int store) {
    int tile = tileOf[batch];
    if (tile < out.firstTile[cell] || tile >= heads.size() || out.batches.get(tile) != batch) {
      tile = heads.size();
      tileOf[batch] = tile;
      heads.add(END);
      out.batches.add(batch);
    }
    if (visitEnd == visits.length) {
      visits = Arrays.copyOf(visits, 2 * visitEnd);
    }
    visits[visitEnd + NEXT] = heads.get(tile);
    visits[visitEnd + FIRST_TERM] = firstTerm;
    visits[visitEnd + END_TERM] = endTerm;
    visits[visitEnd + SOURCE] = source;
    visits[visitEnd + STORE] = store;
    heads.set(tile, visitEnd);
    visitEnd += VISIT;
  }

  /** Ends the open cell, and opens the next. In a matrix product every term meets every strip. */
  void nextCell(boolean matrix) {
    endRun();
    out.tileLength[cell] = strips * BATCH;
    out.start[cell] = (int) length;
    long added = (long) strips * BATCH * (heads.size() - out.firstTile[cell]);
    length += added;
    work += added + termsVisited * BATCH * (matrix ? strips : 1);
    out.firstTile[++cell] = heads.size();
    strips = 0;
    termsVisited = 0;
  }
}
