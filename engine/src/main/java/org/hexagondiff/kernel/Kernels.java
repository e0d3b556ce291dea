package org.hexagondiff.kernel;

import java.util.List;
import org.hexagondiff.kernel.hexagon.Hexagons;
import org.hexagondiff.kernel.hexagon.HexagonsScalar;
import org.hexagondiff.kernel.linearize.Planes;
import org.hexagondiff.kernel.linearize.PlanesScalar;
import org.hexagondiff.kernel.linearize.Rectifiers;
import org.hexagondiff.kernel.linearize.RectifiersScalar;
import org.hexagondiff.kernel.linearize.Sigmoids;
import org.hexagondiff.kernel.linearize.SigmoidsScalar;
import org.hexagondiff.kernel.matvec.Filters;
import org.hexagondiff.kernel.matvec.FiltersScalar;
import org.hexagondiff.kernel.matvec.Matvec;
import org.hexagondiff.kernel.matvec.MatvecScalar;
import org.hexagondiff.kernel.packed.Packs;
import org.hexagondiff.kernel.packed.PacksScalar;
import org.hexagondiff.kernel.product.Enclosures;
import org.hexagondiff.kernel.product.EnclosuresScalar;
import org.hexagondiff.kernel.product.Products;
import org.hexagondiff.kernel.product.ProductsScalar;
import org.hexagondiff.kernel.simd.Simd;
import org.hexagondiff.kernel.symbol.Symbols;
import org.hexagondiff.kernel.symbol.SymbolsScalar;

/**
 * The version of each kernel to run now. Ask at every use, since the answer changes from scalar to
 * vector once that is compiled. Both give the same bits, so the moment never shows in a result.
 */
public final class Kernels {
  private static final Rectifiers ANY_LEAK = new RectifiersScalar();

  /**
   * Packed rows leave small jobs to the kernels on doubles. Compiling one of those delays the rest
   * by more than scalar code takes for so many multiplications.
   */
  private static final long REPAYING = 1 << 26;

  /** The multiplications that a call stands for if it does not say. */
  private static final long USUAL_CALL = 1 << 12;

  private static final Tier<Enclosures> ENCLOSURES =
      new Tier<>(Enclosures.class, new EnclosuresScalar(), "Vector").after(REPAYING);
  private static final Tier<Products> PRODUCTS =
      new Tier<>(Products.class, new ProductsScalar(), "Vector").after(REPAYING);
  private static final Tier<Packs> PACKS = new Tier<>(Packs.class, new PacksScalar(), "Vector");
  private static final Tier<Symbols> SYMBOLS =
      new Tier<>(Symbols.class, new SymbolsScalar(), "Vector");
  private static final Tier<Hexagons> HEXAGONS =
      new Tier<>(Hexagons.class, new HexagonsScalar(), "Signed").after(REPAYING / 16);
  private static final Tier<Matvec> MATVEC =
      new Tier<>(Matvec.class, new MatvecScalar(), "Vector").after(REPAYING);
  private static final Tier<Filters> FILTERS =
      new Tier<>(Filters.class, new FiltersScalar(), "Vector").after(REPAYING);
  private static final Tier<Rectifiers> RECTIFIERS =
      new Tier<>(Rectifiers.class, ANY_LEAK, null).after(REPAYING);
  private static final Tier<Sigmoids> SIGMOIDS =
      new Tier<>(Sigmoids.class, new SigmoidsScalar(), null);
  private static final Tier<Planes> PLANES = new Tier<>(Planes.class, new PlanesScalar(), null);

  /** In order of what the vector version gains. */
  static final List<Tier<?>> TIERS =
      List.of(
          PACKS,
          SYMBOLS,
          ENCLOSURES,
          PRODUCTS,
          HEXAGONS,
          FILTERS,
          MATVEC,
          RECTIFIERS,
          SIGMOIDS,
          PLANES);

  /** A first pass over so many neurons lasts longer than compiling its kernels. */
  private static final int MANY_NEURONS = 50_000;

  /** With so many, evaluations come first, and there may be no pass at all. */
  private static final int HUGE_NEURONS = 2_000_000;

  /** A few evaluations of so many terms in scalar code last as long as compiling their kernel. */
  private static final long MANY_TERMS = 1 << 27;

  private Kernels() {}

  /** The name of the best kernels so far in results, such as {@code vector-512}. */
  public static String name() {
    for (Tier<?> tier : TIERS) {
      if (tier.isVector()) {
        return "vector-" + Simd.LANES * Double.SIZE;
      }
    }
    return "scalar";
  }

  /** Returns once every kernel runs in its vector version, or at once if this JVM has none. */
  public static void warmUp() {
    for (Tier<?> tier : TIERS) {
      tier.promote();
    }
  }

  /** Starts on the first kernels that a large network needs, while the rest is still being read. */
  public static void expect(long neurons) {
    if (neurons >= HUGE_NEURONS) {
      FILTERS.want();
    } else if (neurons >= MANY_NEURONS) {
      SYMBOLS.get();
      PRODUCTS.want();
      ENCLOSURES.want();
    }
  }

  /** Waits for the vector kernel of convolutions, if an evaluation of so many terms repays that. */
  public static void prepareToEvaluate(long terms) {
    if (terms >= MANY_TERMS) {
      FILTERS.promote();
    }
  }

  public static Filters filters() {
    return filters(REPAYING);
  }

  /** The same for a call of about so many multiplications, which may be all that there is to do. */
  public static Filters filters(long work) {
    return FILTERS.get(work);
  }

  public static Products products() {
    return products(USUAL_CALL);
  }

  /** The same for a call of about so many multiplications. */
  public static Products products(long work) {
    return PRODUCTS.get(work);
  }

  public static Enclosures enclosures(long work) {
    return ENCLOSURES.get(work);
  }

  public static Packs packs() {
    return PACKS.get();
  }

  public static Symbols symbols() {
    return SYMBOLS.get();
  }

  public static Hexagons hexagons() {
    return HEXAGONS.get(USUAL_CALL);
  }

  public static Matvec matvec(long work) {
    return MATVEC.get(work);
  }

  /** The vector version covers padded arrays and the leaks with which f rises and is convex. */
  public static Rectifiers rectifiers(double leak, boolean padded, int slots) {
    return padded && leak >= 0 && leak <= 1 ? RECTIFIERS.get(32L * slots) : ANY_LEAK;
  }

  public static Sigmoids sigmoids() {
    return SIGMOIDS.get();
  }

  public static Planes planes() {
    return PLANES.get();
  }
}
