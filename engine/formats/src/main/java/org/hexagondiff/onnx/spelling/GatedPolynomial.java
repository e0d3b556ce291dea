package org.hexagondiff.onnx.spelling;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function of one tensor x, as {@code plain(x) + factor(x) * gate(x)} with two polynomials. All
 * spellings of one activation have the same formula, however their terms are grouped. A method
 * returns null where its result has no such form.
 */
public final class GatedPolynomial {
  /** The polynomials are at most cubic. */
  private static final int TERMS = 4;

  private static final List<Fraction> NOTHING = Collections.nCopies(TERMS, Fraction.ZERO);

  public static final GatedPolynomial X =
      new GatedPolynomial(monomial(1, Fraction.ONE), NOTHING, null);

  enum Kind {
    /** {@code (1 + erf) / 2}. */
    NORMAL,
    SIGMOID,
    /** The same, spelt with an exponential. */
    LOGISTIC,
    /** Clipped to [0, 1]. */
    RAMP,
    TANH_OF_SOFTPLUS,
    /** {@code 1 / (1 + abs)}. */
    DAMPER,
    EXP,
    SOFTPLUS,
    ABS,
    RELU
  }

  /** A function of a polynomial. */
  record Gate(Kind kind, List<Fraction> argument) {}

  final List<Fraction> plain;
  final List<Fraction> factor;
  final @Nullable Gate gate;

  private GatedPolynomial(List<Fraction> plain, List<Fraction> factor, @Nullable Gate gate) {
    this.plain = plain;
    this.factor = factor;
    this.gate = gate;
  }

  public static GatedPolynomial of(double number) {
    return of(Fraction.of(number));
  }

  private static GatedPolynomial of(Fraction number) {
    return new GatedPolynomial(monomial(0, number), NOTHING, null);
  }

  /** The exact value of a constant formula, or NaN. */
  public double number() {
    return gate == null && isMonomial(plain, 0) ? plain.get(0).exactly() : Double.NaN;
  }

  /** Terms that cancel are left to the graph, where their float32 rounding is covered. */
  public @Nullable GatedPolynomial plus(GatedPolynomial other) {
    if (gate != null && other.gate != null) {
      return null;
    }
    for (int power = 0; power < TERMS && gate == null && other.gate == null; power++) {
      if (plain.get(power).times(other.plain.get(power)).top().signum() < 0) {
        return null;
      }
    }
    return new GatedPolynomial(
        sum(plain, other.plain), sum(factor, other.factor), gate == null ? other.gate : gate);
  }

  /**
   * Whether a float32 run of the nodes so far stays as accurate as the activation's allowance takes
   * it to be: no coefficient is extreme, and no large term swamps the gate. A constant is not tame,
   * since powers of it can multiply a rounding at will.
   */
  public boolean isTame() {
    // Softsign's allowance does not grow with x, as the rounding of a term beside it would.
    if (gate == null
        ? isMonomial(plain, 0)
        : gate.kind() == Kind.DAMPER && !plain.equals(NOTHING)) {
      return false;
    }
    for (int power = 0; power < TERMS; power++) {
      double alone = Math.abs(plain.get(power).near());
      double gated = Math.abs(factor.get(power).near());
      if (!isModerate(alone) || !isModerate(gated) || (gate != null && alone > gated)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isModerate(double size) {
    return size == 0 || (size >= 0x1p-10 && size <= 0x1p10);
  }

  public GatedPolynomial negated() {
    return scaled(Fraction.of(-1));
  }

  private GatedPolynomial scaled(Fraction scale) {
    return new GatedPolynomial(scaled(plain, scale), scaled(factor, scale), gate);
  }

  public @Nullable GatedPolynomial times(GatedPolynomial other) {
    if (other.gate != null) {
      return gate == null ? other.times(this) : null;
    }
    List<Fraction> first = product(plain, other.plain);
    List<Fraction> second = product(factor, other.plain);
    return first == null || second == null ? null : new GatedPolynomial(first, second, gate);
  }

  public @Nullable GatedPolynomial reciprocal() {
    Fraction constant = plain.get(0);
    if (constant.isZero() || !isMonomial(plain, 0) || (gate != null && !factor.equals(plain))) {
      return null;
    }
    Fraction inverse = Fraction.ONE.over(constant);
    if (gate == null) {
      return of(inverse);
    }
    return switch (gate.kind()) {
      case EXP ->
          gated(Fraction.ZERO, inverse, Kind.LOGISTIC, scaled(gate.argument(), Fraction.of(-1)));
      case ABS -> gated(Fraction.ZERO, inverse, Kind.DAMPER, gate.argument());
      default -> null;
    };
  }

  /** This formula through the ONNX operator of that name. */
  public @Nullable GatedPolynomial through(String operator) {
    Fraction zero = Fraction.ZERO;
    Fraction one = Fraction.ONE;
    if (gate != null) {
      boolean mish = operator.equals("Tanh") && is(Kind.SOFTPLUS);
      return mish ? gated(zero, one, Kind.TANH_OF_SOFTPLUS, gate.argument()) : null;
    }
    Fraction two = Fraction.of(2);
    return switch (operator) {
      case "Erf" -> gated(Fraction.of(-1), two, Kind.NORMAL, plain);
      case "Tanh" -> gated(Fraction.of(-1), two, Kind.SIGMOID, scaled(plain, two));
      case "Sigmoid" -> gated(zero, one, Kind.SIGMOID, plain);
      case "Exp" -> gated(zero, one, Kind.EXP, plain);
      case "Softplus" -> gated(zero, one, Kind.SOFTPLUS, plain);
      case "Abs" -> gated(zero, one, Kind.ABS, plain);
      case "Relu" -> gated(zero, one, Kind.RELU, plain);
      default -> null;
    };
  }

  /** {@code min(max(this, lower), upper)}, where an infinite limit leaves that side open. */
  public @Nullable GatedPolynomial clipped(double lower, double upper) {
    if (gate != null) {
      return is(Kind.RELU) && lower <= 0
          ? new GatedPolynomial(gate.argument(), NOTHING, null).clipped(0, upper)
          : null;
    }
    if (lower == 0 && upper == Double.POSITIVE_INFINITY) {
      return through("Relu");
    }
    if (!(lower < upper) || !Double.isFinite(upper - lower)) {
      return null;
    }
    Fraction width = Fraction.of(upper).plus(Fraction.of(-lower));
    List<Fraction> above = sum(plain, monomial(0, Fraction.of(-lower)));
    return gated(Fraction.of(lower), width, Kind.RAMP, scaled(above, Fraction.ONE.over(width)));
  }

  /** Whether this is a gate of that kind and no more. */
  private boolean is(Kind kind) {
    return gate != null
        && gate.kind() == kind
        && plain.equals(NOTHING)
        && factor.equals(monomial(0, Fraction.ONE));
  }

  /**
   * The same function with no plain part, or null. A symmetric gate is one minus itself at the
   * opposite argument, as in a GELU that is spelt with erfc.
   */
  @Nullable GatedPolynomial purelyGated() {
    if (gate == null || plain.equals(NOTHING)) {
      return this;
    }
    boolean symmetric =
        gate.kind() == Kind.NORMAL || gate.kind() == Kind.SIGMOID || gate.kind() == Kind.LOGISTIC;
    if (!symmetric || !sum(plain, factor).equals(NOTHING)) {
      return null;
    }
    return new GatedPolynomial(
        NOTHING, plain, new Gate(gate.kind(), scaled(gate.argument(), Fraction.of(-1))));
  }

  private static GatedPolynomial gated(
      Fraction shift, Fraction scale, Kind kind, List<Fraction> argument) {
    return new GatedPolynomial(monomial(0, shift), monomial(0, scale), new Gate(kind, argument));
  }

  static boolean isMonomial(List<Fraction> polynomial, int power) {
    return polynomial.equals(monomial(power, polynomial.get(power)));
  }

  private static List<Fraction> monomial(int power, Fraction coefficient) {
    List<Fraction> terms = new ArrayList<>(NOTHING);
    terms.set(power, coefficient);
    return terms;
  }

  private static List<Fraction> sum(List<Fraction> a, List<Fraction> b) {
    List<Fraction> terms = new ArrayList<>();
    for (int power = 0; power < TERMS; power++) {
      terms.add(a.get(power).plus(b.get(power)));
    }
    return terms;
  }

  private static List<Fraction> scaled(List<Fraction> polynomial, Fraction scale) {
    List<Fraction> terms = new ArrayList<>();
    for (Fraction term : polynomial) {
      terms.add(term.times(scale));
    }
    return terms;
  }

  /** Null past the cubic, and where repeated squaring has made a coefficient long. */
  private static @Nullable List<Fraction> product(List<Fraction> a, List<Fraction> b) {
    List<Fraction> terms = new ArrayList<>(NOTHING);
    for (int i = 0; i < TERMS; i++) {
      for (int j = 0; j < TERMS && !a.get(i).isZero(); j++) {
        if (!b.get(j).isZero()) {
          Fraction term = a.get(i).times(b.get(j));
          if (i + j >= TERMS || term.top().bitLength() + term.bottom().bitLength() > 1024) {
            return null;
          }
          terms.set(i + j, terms.get(i + j).plus(term));
        }
      }
    }
    return terms;
  }
}
