package org.hexagondiff.relax;

import static org.hexagondiff.relax.Exact.big;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.kernel.linearize.Gbounds;

/** Seeded hexagons that are never empty, with zero widths, kinks and extreme scales among them. */
final class RandomHexagons {
  private static final double[] LANDMARKS = {0, -0.0, 3, -3, 0.6585, -1.317, 20, -40, 0.125, 1, -1};

  private final Random random;

  RandomHexagons(long seed) {
    random = new Random(seed);
  }

  /** With {@code rescaled}, beta varies. Some slots have no partner, and some are not tightened. */
  Gbounds layer(int slots, boolean rescaled) {
    return layer(slots, rescaled, Rectifier.RELU);
  }

  /** The same within the domain of {@code f}: a range that would leave it ends on its very edge. */
  Gbounds layer(int slots, boolean rescaled, Activation f) {
    Gbounds g = new Gbounds(slots);
    int i = 0;
    while (i < slots) {
      double scale =
          switch (random.nextInt(10)) {
            case 0 -> Math.pow(10, random.nextDouble(-320, 0));
            case 1 -> Math.pow(10, random.nextDouble(0, 140));
            case 2 -> Math.pow(10, random.nextDouble(-12, 4));
            default -> Math.pow(10, random.nextDouble(-0.5, 1));
          };
      double beta = rescaled && random.nextBoolean() ? Math.exp(3 * random.nextGaussian()) : 1;
      double spread = beta * scale * Math.pow(10, random.nextDouble(-4, 0.5));
      double x =
          random.nextInt(6) == 0
              ? LANDMARKS[random.nextInt(LANDMARKS.length)]
              : scale * random.nextGaussian();
      double y = beta * x + (random.nextInt(8) == 0 ? 0 : spread * random.nextGaussian());
      if (!f.admits(x, x) || !f.admits(y, y)) {
        continue;
      }
      boolean alone = random.nextInt(12) == 0;
      BigDecimal d = big(alone ? 0 : y).subtract(big(beta).multiply(big(x)));
      double nearest = d.doubleValue();
      g.beta[i] = beta;
      g.lx[i] = toward(f, x, x - margin(scale));
      g.ux[i] = toward(f, x, x + margin(scale));
      g.ly[i] = alone ? 0 : toward(f, y, y - margin(beta * scale));
      g.uy[i] = alone ? 0 : toward(f, y, y + margin(beta * scale));
      g.ld[i] = (big(nearest).compareTo(d) > 0 ? Math.nextDown(nearest) : nearest) - margin(spread);
      g.ud[i] = (big(nearest).compareTo(d) < 0 ? Math.nextUp(nearest) : nearest) + margin(spread);
      if (random.nextInt(3) > 0 && !g.tighten(i)) {
        throw new AssertionError("a point was ruled out of " + describe(g, i));
      }
      i++;
    }
    return g;
  }

  /** The furthest double on the way to a goal that leaves an admitted range behind it. */
  private static double toward(Activation f, double from, double goal) {
    double inside = from;
    double outside = goal;
    for (double x = goal; ; ) {
      if (f.admits(Math.min(from, x), Math.max(from, x))) {
        inside = x;
      } else {
        outside = x;
      }
      x = (inside + outside) / 2;
      if (x == inside || x == outside) {
        return inside;
      }
    }
  }

  private double margin(double scale) {
    return switch (random.nextInt(8)) {
      case 0, 1 -> 0;
      case 2 -> scale * Math.pow(10, random.nextDouble(-17, 0));
      default -> scale * random.nextDouble();
    };
  }

  /** The ends and the centre of a range, the kinks in it, and a random point. */
  double[] points(double lower, double upper) {
    double[] points = {
      lower,
      upper,
      (lower + upper) / 2,
      0,
      -1,
      1,
      -3,
      3,
      lower + (upper - lower) * random.nextDouble()
    };
    return Arrays.stream(points).filter(x -> x >= lower && x <= upper).distinct().toArray();
  }

  /**
   * Points (x, y) of a hexagon, exactly: its corners, where kinks cross its sides and each other,
   * and random ones. Corners on a side of y are rounded, and dropped if that moves them outside.
   */
  List<BigDecimal[]> points(Gbounds g, int i) {
    List<BigDecimal[]> points = new ArrayList<>();
    BigDecimal beta = big(g.beta[i]);
    BigDecimal[] differences = {big(g.ld[i]), big(g.ud[i])};
    double[] ys = points(g.ly[i], g.uy[i]);
    for (double x : points(g.lx[i], g.ux[i])) {
      for (BigDecimal d : differences) {
        points.add(new BigDecimal[] {big(x), beta.multiply(big(x)).add(d)});
      }
      points.add(new BigDecimal[] {big(x), big(ys[0])});
      points.add(new BigDecimal[] {big(x), big(g.uy[i])});
      points.add(new BigDecimal[] {big(x), x == 0 ? BigDecimal.ZERO : big(g.beta[i] * x)});
    }
    for (double y : ys) {
      for (BigDecimal d : differences) {
        BigDecimal z = big(y).subtract(d);
        RoundingMode inward =
            d.compareTo(differences[0]) == 0 ? RoundingMode.FLOOR : RoundingMode.CEILING;
        BigDecimal x = g.beta[i] == 1 ? z : z.divide(beta, new MathContext(40, inward));
        points.add(new BigDecimal[] {x, big(y)});
      }
    }
    points.removeIf(point -> !contains(g, i, point[0], point[1]));
    return points;
  }

  static boolean contains(Gbounds g, int i, BigDecimal x, BigDecimal y) {
    return within(g.lx[i], x, g.ux[i])
        && within(g.ly[i], y, g.uy[i])
        && within(g.ld[i], y.subtract(big(g.beta[i]).multiply(x)), g.ud[i]);
  }

  static boolean within(double lower, BigDecimal value, double upper) {
    return big(lower).compareTo(value) <= 0 && value.compareTo(big(upper)) <= 0;
  }

  static String describe(Gbounds g, int i) {
    return "x in [%s, %s], y in [%s, %s], d in [%s, %s], beta %s"
        .formatted(g.lx[i], g.ux[i], g.ly[i], g.uy[i], g.ld[i], g.ud[i], g.beta[i]);
  }

  /** One tightened hexagon with beta 1. */
  static Gbounds single(double lx, double ux, double ld, double ud) {
    Gbounds g = new Gbounds(1);
    g.lx[0] = lx;
    g.ux[0] = ux;
    g.ly[0] = lx + ld;
    g.uy[0] = ux + ud;
    g.ld[0] = ld;
    g.ud[0] = ud;
    return g;
  }
}
