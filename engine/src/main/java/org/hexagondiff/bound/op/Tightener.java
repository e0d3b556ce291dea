package org.hexagondiff.bound.op;

import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.stage.StageBounds;

/** What an operator may ask of rows through the operators before it. */
public interface Tightener {
  /** Narrows a stage's gbounds to its tensors' ranges, and then as far as rows can. */
  Pass gbounds(StageBounds bounds);

  /** Narrows the range of every neuron of a tensor. */
  void range(int tensor);

  /** Finds the ranges of up to half a block of forms. After a stop they are infinite. */
  void ranges(Form[] forms, int count, double[] lower, double[] upper);
}
