package org.hexagondiff.bound.op;

import java.util.Arrays;
import org.hexagondiff.bound.rows.Form;

/** Gathers requests for the ranges of long forms into blocks of rows. */
final class FormQueue {
  /** Enough blocks for a few threads to share. */
  private static final int BLOCKS = 16;

  private final Form[] forms;
  private final int[] indices;
  private final double[] least;
  private final double[] most;
  private int count;

  /** Makes one for forms of so many terms, of which at most {@code asked} wait at once. */
  FormQueue(int block, int terms, int asked) {
    forms = new Form[Math.min(asked, BLOCKS * block / 2)];
    Arrays.setAll(forms, k -> new Form(terms, 0));
    indices = new int[forms.length];
    least = new double[forms.length];
    most = new double[forms.length];
  }

  /** An empty form, whose range a flush will put at {@code index}. */
  Form next(int index) {
    indices[count] = index;
    return forms[count++].cleared();
  }

  boolean isFull() {
    return count == forms.length;
  }

  /** Sets the ranges of the waiting forms. After a stop they are infinite. */
  void flush(Tightener tightener, double[] lower, double[] upper) {
    if (count > 0) {
      tightener.ranges(forms, count, least, most);
    }
    for (int k = 0; k < count; k++) {
      lower[indices[k]] = least[k];
      upper[indices[k]] = most[k];
    }
    count = 0;
  }
}
