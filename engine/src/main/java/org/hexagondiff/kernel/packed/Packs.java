package org.hexagondiff.kernel.packed;

/**
 * Back-substitution in float32. Every strip has {@link #STRIP} lanes, of which the first {@code
 * rows} count, and a layer's strips are adjacent, so nothing is found through a list. The other
 * lanes may be overwritten.
 */
public interface Packs {
  int STRIP = 32;

  /** {@link #multiply} may read this many weights too many, and write as many strips. */
  int SPARE = 8;

  /**
   * Where a record keeps the lines of {@code f(x)}, and of {@code f(y)}. A unit of coefficient
   * times the two lines is their mean plus or minus half their difference, by its sign. So a record
   * has that mean and that half for the slopes, then the half and the mean for the intercepts.
   */
  int X_LINES = 0;

  int Y_LINES = 4;

  /** The planes' slopes on x, then on the difference, then half the gap between them. */
  int PLANES = 8;

  int BETA = 13;
  int INVERSE_BETA = 14;

  /**
   * What {@link #turningLines} adds to a row's turn; half the most that the lower slope may then
   * change by; the origin of x; and the gap to take instead of the one in the lines.
   */
  int TURNING = 16;

  int RECORD = 20;

  /**
   * Writes {@code outers} strips from {@code to} on. Strip {@code n} is the sum, over the {@code
   * inners} strips {@code k} from {@code from} on, of {@code weights[columns[first + k] + n]} times
   * that strip.
   */
  void multiply(
      float[] weights,
      int[] columns,
      int first,
      int inners,
      int outers,
      float[] strips,
      int from,
      int to,
      int rows);

  /**
   * Steps strips through the lines at {@code table[lines]} and in the records after it, and adds
   * the intercepts to the strip at {@code sum}.
   */
  void lines(float[] strips, int at, int count, float[] table, int lines, int sum, int rows);

  /**
   * The same for the lines of a ReLU on x, whose lower one each row turns about zero by its own
   * share, from 0 to 1. The shares' strips are at {@code turns}.
   */
  void turningLines(float[] strips, int at, int turns, int count, float[] table, int sum, int rows);

  /** The hexagon step, for strips on {@code f(x)} and on {@code f(y) - beta * f(x)}. */
  void hexagons(float[] strips, int onX, int onD, int count, float[] table, int sum, int rows);

  /** Adds to the strip at {@code sum} the size of each strip times its one of some factors. */
  void addSizes(float[] strips, int at, int count, float[] factors, int first, int sum, int rows);
}
