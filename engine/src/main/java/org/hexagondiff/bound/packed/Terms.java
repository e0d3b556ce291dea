package org.hexagondiff.bound.packed;

/**
 * One quantity in each slot of a link: a centre plus a linear form in the variables that the link
 * reads, to within a slack.
 *
 * @param size the most that the sizes of the form's terms add up to
 */
record Terms(double[] centre, double[] size, double[] slack) {
  Terms(int slots) {
    this(new double[slots], new double[slots], new double[slots]);
  }
}
