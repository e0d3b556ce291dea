package org.hexagondiff.bound.op;

import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.bound.stage.StageBounds;

/** What an operator may ask of rows through the operators before it. */
public interface Tightener {
  /** Whether the pass starts from no gbounds, and so may choose betas. */
  boolean isRoot();

  /** Narrows a stage's gbounds to its tensors' ranges, and then as far as rows can. */
  Pass gbounds(StageBounds bounds);

  /**
   * Makes cuts of a stage's splits, and narrows the ranges of some neurons of a tensor before it.
   *
   * @param neurons the first {@code count} of these
   */
  Pass neurons(Stage stage, int tensor, int[] neurons, int count);

  /** Narrows the range of every neuron of a tensor. */
  void range(int tensor);

  /** Finds the ranges of the first {@code count} of some forms. After a stop they are infinite. */
  void ranges(Form[] forms, int count, double[] lower, double[] upper);
}
