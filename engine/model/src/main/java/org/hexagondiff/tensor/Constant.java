package org.hexagondiff.tensor;

import org.hexagondiff.graph.Derivation;
import org.hexagondiff.graph.FoldedConstant;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Numbers;
import org.jspecify.annotations.Nullable;

/**
 * A tensor that is known at load.
 *
 * @param roundings how many double roundings may lie between a value and the real number meant
 * @param derivation identifies those real numbers; empty if the values are exact
 * @param drift how far the values that a float32 runtime computes may be from these, relative to
 *     each; 0 if it gets the very same
 */
public record Constant(
    ElementType type, int[] shape, Numbers numbers, int roundings, String derivation, double drift)
    implements Value {
  /** The drift of one rounding to float32, with room for that of the drifts themselves. */
  public static final double ONE_ROUNDING = 0x1.0001p-24;

  public Constant(ElementType type, int[] shape, double[] values) {
    this(type, shape, values, 0, "", 0);
  }

  public Constant(
      ElementType type,
      int[] shape,
      double[] values,
      int roundings,
      String derivation,
      double drift) {
    this(type, shape, Numbers.of(values), roundings, derivation, drift);
  }

  /** Its numbers as doubles, which for a large tensor costs a copy. */
  public double[] values() {
    return numbers.doubles();
  }

  /** A tensor that the graph computed from constants; null if it is too inexact for a weight. */
  public static @Nullable Constant of(ElementType type, int[] shape, FoldedConstant folded) {
    double[] values = folded.values();
    double error = 0;
    double drift = 0;
    for (int j = 0; j < values.length; j++) {
      error = Math.max(error, share(folded.errors()[j], values[j]));
      drift = Math.max(drift, share(folded.drifts()[j], values[j]));
    }
    double roundings = Math.ceil(error * 0x1p53);
    if (!(roundings <= Folding.MOST_ROUNDINGS)) {
      return null;
    }
    String derivation = roundings == 0 ? "" : folded.derivation();
    return new Constant(
        type, shape, values, (int) roundings, derivation, type.isFloating() ? drift : 0);
  }

  /** An error relative to its value; infinite where that cannot be told. */
  static double share(double error, double value) {
    double share = error == 0 ? 0 : error / Math.abs(value);
    return Double.isNaN(share) ? Double.POSITIVE_INFINITY : share;
  }

  /** The drift of a product or quotient of two numbers with these. */
  public static double compounded(double first, double second) {
    if (first == 0 && second == 0) {
      return 0;
    }
    double room = 1 - Math.max(first, second);
    return room > 0 ? Math.nextUp((first + second) / room) : Double.POSITIVE_INFINITY;
  }

  /** The same values with at least this drift. */
  public Constant drifting(double least) {
    return least <= drift ? this : new Constant(type, shape, numbers, roundings, derivation, least);
  }

  /** The weights that divide by these values. */
  public Constant reciprocals(MemoryBudget budget) {
    Constant r = Folding.DIVIDE.apply(budget, scalar(1), this);
    return isExact() && fitsFloat32() && !r.isExact()
        ? new Constant(r.type, r.shape, r.numbers, r.roundings, Derivation.RECIPROCALS, r.drift)
        : r;
  }

  /** Whether every value is a float32 number. */
  public boolean fitsFloat32() {
    if (numbers.areFloats()) {
      return true;
    }
    for (int i = 0; i < numbers.length(); i++) {
      if ((float) at(i) != at(i)) {
        return false;
      }
    }
    return true;
  }

  /** A value as a runtime holds it, for a function that jumps: rounded, if its type is float32. */
  public double held(int index) {
    return type == ElementType.FLOAT32 ? (float) at(index) : at(index);
  }

  /** How far a runtime's value may be from the {@link #held} one, after several roundings. */
  public double doubt(int index) {
    boolean once = type == ElementType.FLOAT32 ? drift <= ONE_ROUNDING : drift == 0 && isExact();
    return once
        ? 0
        : Math.abs(at(index)) * (drift + (type == ElementType.FLOAT32 ? ONE_ROUNDING : 0x1p-40));
  }

  public static Constant scalar(double value) {
    return scalar(ElementType.FLOAT64, value);
  }

  public static Constant scalar(ElementType type, double value) {
    return new Constant(type, new int[0], new double[] {value});
  }

  public boolean isExact() {
    return roundings == 0;
  }

  /** Whether this is one exact number, equal to {@code value}. */
  public boolean is(double value) {
    return isExact() && numbers.length() == 1 && at(0) == value;
  }

  @Override
  public Constant reshaped(int... newShape) {
    return new Constant(type, newShape, numbers, roundings, derivation, drift);
  }

  public Constant typed(ElementType newType) {
    return new Constant(newType, shape, numbers, roundings, derivation, drift);
  }

  /** Returns {@code values[sources[j]]}, or zero where the source is negative. */
  public Constant selected(MemoryBudget budget, int[] newShape, int[] sources) {
    double[] moved = budget.doubles(sources.length);
    for (int j = 0; j < moved.length; j++) {
      moved[j] = sources[j] < 0 ? 0 : numbers.at(sources[j]);
    }
    String how = isExact() ? "" : Derivation.moved(derivation, "select", sources);
    return new Constant(type, newShape, moved, roundings, how, drift);
  }

  /** The same with its two or three axes in reverse order, if its numbers stay compact so. */
  public @Nullable Constant reversed(MemoryBudget budget) {
    int outer = shape[0];
    int inner = shape[rank() - 1];
    int[] to = Shapes.with(Shapes.with(shape, 0, inner), rank() - 1, outer);
    Numbers moved = numbers.reversed(budget, outer, rank() == 3 ? shape[1] : 1, inner);
    return moved == null ? null : new Constant(type, to, moved, 0, "", drift);
  }

  public Constant broadcast(MemoryBudget budget, int[] to) {
    Shapes.requireBroadcast(shape, to);
    return numbers.length() == Shapes.size(to)
        ? reshaped(to)
        : selected(budget, to, Indexing.broadcast(budget, shape, to));
  }

  /** Returns a value for each element of a shape, or a single one that serves them all. */
  public Constant spread(MemoryBudget budget, int[] over) {
    Shapes.requireBroadcast(shape, over);
    return numbers.length() == 1 ? this : broadcast(budget, over);
  }

  /** Reads an array that {@link #spread} made. */
  public double at(int index) {
    return numbers.at(numbers.length() == 1 ? 0 : index);
  }

  /** The derivation of a layer that holds these weights and this bias. */
  public static String derivation(Constant weights, Constant bias) {
    if (weights.derivation.equals(Derivation.RECIPROCALS) && bias.isExact()) {
      return Derivation.RECIPROCALS;
    }
    return weights.isExact() && bias.isExact()
        ? ""
        : new Derivation("layer").with(weights.derivation).with(bias.derivation).finish();
  }

  /** Whether there are values, and all are equal. */
  public boolean isUniform() {
    for (int i = 1; i < numbers.length(); i++) {
      if (at(i) != at(0)) {
        return false;
      }
    }
    return numbers.length() > 0;
  }

  /** The derivation of a formula of two constants. */
  public static String derivation(String formula, Constant a, Constant b) {
    return new Derivation(formula)
        .with(a.derivation)
        .with(a.values())
        .with(b.derivation)
        .with(b.values())
        .finish();
  }
}
