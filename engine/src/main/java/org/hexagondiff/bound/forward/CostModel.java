package org.hexagondiff.bound.forward;

import org.hexagondiff.bound.op.Layout;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.graph.Field;
import org.hexagondiff.kernel.symbol.Symbols;

/**
 * Estimates the multiplications of each stage by rows and by the forward pass, from the layers'
 * shapes alone. It only chooses between the two.
 */
public final class CostModel {
  /** Rows for every neuron take a twentieth of a second below this, so nothing else is tried. */
  private static final double SMALL = 1e9;

  /** Below this, rows also follow the forward pass for every neuron that it leaves unstable. */
  private static final double MEDIUM = 5e9;

  /** A block of rows through all layers takes under half a second below this. */
  private static final double QUICK_SWEEP = 2e9;

  /** So many symbols, such as those of a last sigmoid, never fill the room. */
  private static final int FEW_SYMBOLS = 1024;

  /** The share of kinks that are unstable, in a region whose bound is of any use. */
  private static final double UNSTABLE = 0.05;

  /** Dead and stable neurons leave at least this share of the work that shapes suggest. */
  private static final double LEAST_SHARE = 0.04;

  /** For each stage: one row for each neuron, and the forward pass as a line over the inputs. */
  private final double[] rows;

  private final double[] perInput;
  private final double[] fixed;
  private final boolean[] screens;
  private final double allRows;

  /** The same for the outputs, and the stages that the forward pass does not reach. */
  private final double laterRows;

  private final double sweep;

  /** The slots that have a symbol however small the region is. */
  private final long lasting;

  public CostModel(Layout layout) {
    ReceptiveFields fields = new ReceptiveFields(layout);
    int count = 0;
    while (count < layout.stages.size() && last(layout.stages.get(count)) < fields.end) {
      count++;
    }
    rows = new double[count];
    perInput = new double[count];
    fixed = new double[count];
    screens = new boolean[count];
    double sum = 0;
    int carried = 0;
    long symbolSlots = 0;
    for (int s = 0; s < count; s++) {
      Stage stage = layout.stages.get(s);
      screens[s] = stage.kinked && layout.runtime.isExact() && !layout.spellsOutRounding();
      for (int tensor = 1; tensor <= last(stage); tensor++) {
        rows[s] += stage.slots * fields.rowCost(tensor, stage.xInput);
      }
      sum += rows[s];
      symbolSlots += screens[s] ? 0 : stage.slots;
      for (; carried <= last(stage); carried++) {
        double symbols = Symbols.BATCH;
        for (Stage earlier : layout.stages.subList(0, s)) {
          double gaps = earlier.slots * (screens[earlier.index] ? UNSTABLE : 1);
          symbols += gaps * fields.seen(earlier.xInput, carried);
        }
        perInput[s] += fields.terms[carried] * fields.seen(0, carried);
        fixed[s] += fields.terms[carried] * symbols;
      }
    }
    allRows = sum;
    double later = 0;
    for (Stage stage : layout.stages.subList(count, layout.stages.size())) {
      // Behind a product of two matrices, as in attention, a row reaches every token.
      boolean everything = false;
      for (int tensor = last(stage); tensor > 0; tensor--) {
        later += everything ? stage.slots * fields.terms[tensor] : 0;
        everything |= layout.pair.layer(tensor).field().shape == Field.Shape.ROW_AND_COLUMN;
      }
    }
    int output = layout.operators[layout.operators.length - 1].tensor;
    for (int tensor = 1; tensor <= output; tensor++) {
      later += layout.sizes[output] * fields.rowCost(tensor, output);
    }
    laterRows = later;
    lasting = symbolSlots;
    double terms = 0;
    for (double own : fields.terms) {
      terms += own;
    }
    sweep = layout.block * terms;
  }

  private static int last(Stage stage) {
    return Math.max(stage.xInput, stage.yInput);
  }

  public boolean isSmall() {
    return allRows < SMALL;
  }

  /** Whether the outputs can get a bound without delaying a stop for long. */
  public boolean sweepsQuickly() {
    return sweep < QUICK_SWEEP;
  }

  /** A kink loses its symbol once it is stable, whereas curves and noise keep theirs in any box. */
  public boolean halvingRemovesSymbols() {
    return lasting <= FEW_SYMBOLS;
  }

  public boolean isLarge() {
    return allRows >= MEDIUM;
  }

  /** The multiplications of one row for each network, at a stage that the forward pass reaches. */
  public double rowCost(Stage stage) {
    return rows[stage.index] / stage.slots;
  }

  /**
   * A low estimate of the first pass's multiplications.
   *
   * @param unstable the share of the kinks that the region is known to cross
   */
  public double leastWork(int inputs, double unstable) {
    double work = LEAST_SHARE * laterRows;
    for (int s = 0; s < rows.length; s++) {
      double byRows = rows[s] * (screens[s] ? Math.min(unstable, LEAST_SHARE) : LEAST_SHARE);
      work += Math.min(byRows, LEAST_SHARE * (perInput[s] * inputs + fixed[s]));
    }
    return work;
  }

  /** How many stages the forward pass should take, when so many inputs have symbols. */
  public int stages(int inputs) {
    int best = 0;
    double most = 0;
    double saved = 0;
    for (int s = 0; s < rows.length; s++) {
      saved += (screens[s] ? 0.8 : isLarge() ? 2 : 0) * rows[s] - perInput[s] * inputs - fixed[s];
      if (saved > most) {
        most = saved;
        best = s + 1;
      }
    }
    return best;
  }
}
