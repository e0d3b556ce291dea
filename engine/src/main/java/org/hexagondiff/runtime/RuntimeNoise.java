package org.hexagondiff.runtime;

/**
 * How far a runtime's neuron may be from the real one.
 *
 * @param relative the error relative to the sizes of the neuron's terms
 * @param absolute the error that does not shrink with them
 */
public record RuntimeNoise(double relative, double absolute) {
  public static final RuntimeNoise NONE = new RuntimeNoise(0, 0);

  public double at(double magnitude) {
    return relative * magnitude + absolute;
  }

  public RuntimeNoise plus(double more) {
    return new RuntimeNoise(relative, absolute + more);
  }

  /** The noise if the runtime's weights are themselves off by this share. */
  RuntimeNoise drifting(double drift) {
    return drift == 0
        ? this
        : new RuntimeNoise(Math.nextUp(relative + drift * Math.nextUp(1 + relative)), absolute);
  }

  /** The relative error of this many roundings in a row. */
  public static double compounded(double roundings, double unit) {
    double share = roundings * unit;
    return share < 0.5 ? Math.nextUp(share / (1 - share)) : Double.POSITIVE_INFINITY;
  }
}
