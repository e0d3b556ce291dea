package org.hexagondiff;

/** How the difference between two outputs is measured. */
public enum Norm {
  /** The largest difference of any one output. */
  LINF,
  /** The Euclidean distance. */
  L2,
  /** The sum of the outputs' differences. */
  L1
}
