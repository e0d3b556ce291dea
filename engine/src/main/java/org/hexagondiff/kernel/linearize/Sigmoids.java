package org.hexagondiff.kernel.linearize;

/**
 * The steps that linearize {@code f(x) = 1 - gain + gain * tanh(gain * x)}, which is tanh for a
 * gain of 1 and the logistic function for 1/2, over the first {@code length} slots of padded
 * arrays. Lines and slopes hold in exact arithmetic. The padding may be overwritten.
 *
 * <p>A side is 1 for the line above. For the line below it is -1, and the range is mirrored so that
 * this too is a line above. The slope of {@code t = tanh(z)} is {@code q = 1 - t^2}.
 */
public interface Sigmoids {
  /** Within 64 u of the real value, relatively, unless it underflows. */
  void tanh(double[] z, double[] out, int length);

  /**
   * Finds about where the line that is best at the centre touches the mirrored range: at the
   * centre, where the tangent from the near end touches, or at the far end.
   */
  void touches(double side, TanhSamples range, double[] touch, int length);

  /**
   * Fills one side's line and its least or most. The line is the tangent at the touching point, or
   * the chord to it if that is flatter. A chord cuts the curve further on, and is raised to clear
   * it.
   */
  void line(
      double side, TanhSamples range, double[] touch, double[] atTouch, Lines lines, int length);

  /** Bounds the derivative over both ranges and all between them. */
  void slopes(TanhSamples first, TanhSamples second, Slopes slopes, int length);
}
