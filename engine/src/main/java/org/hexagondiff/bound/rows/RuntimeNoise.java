package org.hexagondiff.bound.rows;

/**
 * How far a float32 runtime's neuron may be from the real one.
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
  public RuntimeNoise drifting(double drift) {
    return drift == 0
        ? this
        : new RuntimeNoise(Math.nextUp(relative + drift * Math.nextUp(1 + relative)), absolute);
  }
}
