package org.hexagondiff.kernel.hexagon;

/**
 * Substitutes dbounds into strips of coefficients, in place, and adds the intercepts to the rows'
 * constants. The dbounds come from a table with one record per slot. Their intercepts already allow
 * for the rounding of this step, so it takes one pass.
 */
public interface Hexagons {
  /** Where a record keeps {@code f(x)}'s lower slope and intercept, then the upper ones. */
  int X_LINES = 0;

  /** The same for {@code f(y)}. */
  int Y_LINES = 4;

  /** The lower plane: its coefficients on x and y, and its intercept. */
  int LOWER_PLANE = 8;

  int UPPER_PLANE = 11;
  int ALPHA = 14;
  int MINUS_INVERSE_ALPHA = 15;
  int RECORD = 16;

  /** Steps the strips at {@code at[k]} through the lines at {@code table[lines[k]]}. */
  void lines(
      double[] strips,
      int[] at,
      int[] lines,
      int count,
      double[] table,
      double[] constants,
      int lanes);

  /**
   * Steps pairs of strips, on {@code f(x)} and {@code f(y)}, through the records at {@code
   * records[k]}.
   */
  void hexagons(
      double[] strips,
      int[] onX,
      int[] onY,
      int[] records,
      int count,
      double[] table,
      double[] constants,
      int lanes);
}
