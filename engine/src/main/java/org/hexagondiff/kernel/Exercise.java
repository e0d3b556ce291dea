package org.hexagondiff.kernel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.hexagondiff.kernel.hexagon.Hexagons;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.hexagondiff.kernel.linearize.Lines;
import org.hexagondiff.kernel.linearize.Plane;
import org.hexagondiff.kernel.linearize.Planes;
import org.hexagondiff.kernel.linearize.Rectifiers;
import org.hexagondiff.kernel.linearize.Sigmoids;
import org.hexagondiff.kernel.linearize.Slopes;
import org.hexagondiff.kernel.linearize.TanhSamples;
import org.hexagondiff.kernel.matvec.Filters;
import org.hexagondiff.kernel.matvec.Matvec;
import org.hexagondiff.kernel.packed.Packs;
import org.hexagondiff.kernel.product.Enclosures;
import org.hexagondiff.kernel.product.Intervals;
import org.hexagondiff.kernel.product.Products;
import org.hexagondiff.kernel.simd.Width;
import org.hexagondiff.kernel.symbol.Symbols;

/**
 * Runs every method of one kernel on small made-up data, without allocating. It takes every branch,
 * because C2 throws its code away when it meets one that it has not seen taken.
 */
final class Exercise {
  /** Long enough for C2 to take the loops for loops, and ragged. */
  static final int USUAL_SIZE = 27;

  private static final int MOST_LANES = 32;

  /** The kernels without an inner loop get hot only by being called. */
  private static final int REPEATS = 8;

  /** Every array that the kernel is given. */
  final List<double[]> arrays = new ArrayList<>();

  private final SplittableRandom random = new SplittableRandom(1);
  private final int size;
  private final Runnable round;

  Exercise(Object kernel, int size) {
    this.size = size;
    if (kernel instanceof Products products) {
      round = products(products);
    } else if (kernel instanceof Enclosures enclosures) {
      round = enclosures(enclosures);
    } else if (kernel instanceof Packs packs) {
      round = packs(packs);
    } else if (kernel instanceof Symbols symbols) {
      round = symbols(symbols);
    } else if (kernel instanceof Hexagons hexagons) {
      round = hexagons(hexagons);
    } else if (kernel instanceof Filters filters) {
      round = filters(filters);
    } else if (kernel instanceof Matvec matvec) {
      round = matvec(matvec);
    } else if (kernel instanceof Rectifiers rectifiers) {
      round = rectifiers(rectifiers);
    } else if (kernel instanceof Sigmoids sigmoids) {
      round = sigmoids(sigmoids);
    } else {
      round = planes((Planes) kernel);
    }
  }

  void run() {
    round.run();
  }

  private Runnable products(Products kernel) {
    double[] weights = numbers(4 * size + 8);
    double[] strips = numbers((size + 8) * MOST_LANES);
    double[] constants = numbers(MOST_LANES);
    int[] indices = multiples(1, 0, size + 8);
    int[] sources = multiples(MOST_LANES, 0, size);
    int target = size * MOST_LANES;
    Intervals in = intervals();
    return () -> {
      for (int lanes = Width.PADDING; lanes <= MOST_LANES; lanes += Width.PADDING) {
        kernel.multiply(
            weights, indices, 7, indices, sources, 2 % (size + 1), strips, target, lanes);
        kernel.multiply(weights, indices, 2, indices, sources, 0, strips, target, lanes);
        kernel.multiply(weights, indices, 2, indices, sources, 1, strips, target, lanes);
        kernel.multiply(weights, indices, 1, indices, sources, 0, strips, target, lanes);
        kernel.multiply(weights, indices, 1, indices, sources, 1, strips, target, lanes);
        kernel.multiply(
            weights, indices, 1, indices, sources, Math.min(9, size), strips, target, lanes);
        kernel.multiply(weights, indices, 1, indices, sources, size, strips, target, lanes);
        kernel.multiply(weights, indices, 8, indices, sources, size, strips, target, lanes);
        kernel.maximise(strips, sources, indices, size, in.centre, in.radius, constants, lanes);
        kernel.maximise(strips, sources, indices, 0, in.centre, in.radius, constants, lanes);
        for (int repeat = 0; repeat < REPEATS; repeat++) {
          kernel.scale(strips, 0, 0.3, target + MOST_LANES, lanes);
          kernel.addScaled(strips, 0, 0.7, target + MOST_LANES, lanes);
        }
      }
    };
  }

  private Runnable enclosures(Enclosures kernel) {
    double[] weights = numbers(2 * size);
    int[] starts = multiples(1, 0, size);
    Intervals in = intervals();
    Intervals out = intervals();
    return () -> {
      for (int count = 0; count < 4; count++) {
        kernel.enclose(weights, starts, in, Math.min(count, size), out, size);
      }
      kernel.enclose(weights, starts, in, size, out, 1);
      kernel.enclose(weights, starts, in, size, out, size);
    };
  }

  /** The kernel's sums are copied out, since a test compares only doubles. */
  private Runnable packs(Packs kernel) {
    int length = size * Packs.STRIP;
    double[] given = numbers(2 * length + size * Packs.RECORD + 2 * Packs.SPARE);
    double[] sums = numbers(Packs.STRIP);
    float[] table = new float[given.length];
    float[] strips = new float[3 * length + (Packs.SPARE + 1) * Packs.STRIP];
    int[] columns = multiples(1, 0, size);
    int sum = strips.length - Packs.STRIP;
    return new Runnable() {
      private boolean converted;

      @Override
      public void run() {
        for (int i = 0; !converted && i < given.length; i++) {
          table[i] = (float) given[i];
        }
        converted = true;
        for (int rows = Packs.STRIP; rows > 0; rows -= Packs.STRIP - 1) {
          System.arraycopy(table, size * Packs.RECORD, strips, 0, 2 * length);
          Arrays.fill(strips, sum, strips.length, 0);
          for (int count = 0; count <= size; count += count < 4 ? 1 : Math.max(1, size - 4)) {
            kernel.hexagons(strips, 0, length, count, table, sum, rows);
            kernel.lines(strips, 0, count, table, Packs.Y_LINES, sum, rows);
            kernel.turningLines(strips, 0, length, count, table, sum, rows);
            kernel.multiply(table, columns, 0, count, size, strips, 0, 2 * length, rows);
            kernel.addSizes(strips, length, 2 * count, table, 0, sum, rows);
          }
          for (int row = 0; row < rows; row++) {
            sums[row] = strips[sum + row];
          }
        }
      }
    };
  }

  private Runnable symbols(Symbols kernel) {
    int length = (size + 8) * Symbols.BATCH;
    double[] weights = numbers(2 * size + 8);
    double[] from = numbers(length);
    double[] to = numbers(length);
    double[] sums = numbers(length);
    int[] indices = multiples(1, 0, size + 8);
    int[] strips = multiples(Symbols.BATCH, 0, size);
    return () -> {
      for (int repeat = 0; repeat < REPEATS; repeat++) {
        kernel.multiply(weights, indices, repeat + 1, indices, strips, size, from, to, 0);
        kernel.scatter(weights, strips, strips, repeat % 2, size, from, 0, to, Symbols.BATCH);
        kernel.addSizes(to, 0, length, sums);
        kernel.multiply(weights, indices, 1, indices, strips, repeat % 2, from, to, 0);
        kernel.scatter(weights, strips, strips, 0, repeat % 2, from, 0, to, 0);
        kernel.addSizes(to, 0, Symbols.BATCH, sums);
      }
    };
  }

  private Runnable hexagons(Hexagons kernel) {
    double[] table = numbers(size * Hexagons.RECORD);
    double[] start = numbers(2 * size * MOST_LANES);
    double[] strips = numbers(start.length);
    double[] constants = numbers(MOST_LANES);
    int[] onX = multiples(MOST_LANES, 0, size);
    int[] onY = multiples(MOST_LANES, size, size);
    int[] records = multiples(Hexagons.RECORD, 0, size);
    return () -> {
      System.arraycopy(start, 0, strips, 0, start.length);
      for (int lanes = Width.PADDING; lanes <= MOST_LANES; lanes += 3 * Width.PADDING) {
        kernel.hexagons(strips, onX, onY, records, size, table, constants, lanes);
        kernel.lines(strips, onX, records, size, table, constants, lanes);
      }
    };
  }

  private Runnable filters(Filters kernel) {
    int positions = Filters.POSITIONS;
    int most = 2 * Filters.ROWS;
    double[] panel = numbers(2 * Filters.tile(size));
    double[] staged = numbers(size + positions);
    double[] sums = numbers(most * positions);
    double[] widened = numbers(sums.length);
    float[] narrowPanel = new float[panel.length];
    float[] narrowStaged = new float[staged.length];
    float[] narrowSums = new float[sums.length];
    int[] offsets = multiples(1, 0, size + 1);
    return () -> {
      narrow(panel, narrowPanel);
      narrow(staged, narrowStaged);
      for (int repeat = 0; repeat < REPEATS; repeat++) {
        int rows = repeat % 4 == 0 ? most : 1;
        for (int terms = 1; terms <= size; terms += Math.max(1, size - 1)) {
          kernel.apply(panel, rows, terms, staged, offsets, 1, sums, 0, positions);
          kernel.apply(
              narrowPanel, rows, terms, narrowStaged, offsets, 1, narrowSums, 0, positions);
        }
      }
      for (int i = 0; i < widened.length; i++) {
        widened[i] = narrowSums[i];
      }
    };
  }

  private static void narrow(double[] from, float[] to) {
    for (int i = 0; i < to.length; i++) {
      to[i] = (float) from[i];
    }
  }

  private Runnable matvec(Matvec kernel) {
    double[] matrix = numbers(4 * size);
    double[] vector = numbers(3 * size);
    double[] combined = numbers(3 * size);
    double[] dots = numbers(size);
    double[] partial = new double[Width.PADDING];
    int[] rows = multiples(1, 0, size);
    return () -> {
      for (int length = 1; length <= 3 * size; length += size - size / 4) {
        kernel.combine(matrix, rows, 0, length, vector, combined);
        kernel.combine(matrix, rows, size, length, vector, combined);
        kernel.dots(matrix, rows, size, length, vector, dots, partial);
      }
    };
  }

  private Runnable rectifiers(Rectifiers kernel) {
    Gbounds sides = sides();
    Lines lines = lines();
    Plane lower = plane();
    Plane upper = plane();
    return () -> {
      for (int repeat = 0; repeat < 2 * REPEATS; repeat++) {
        double leak = repeat % 2 * 0.1;
        kernel.lines(leak, sides.lx, sides.ux, lines, size);
        kernel.planes(leak, sides, lower, upper, size);
      }
    };
  }

  private Runnable sigmoids(Sigmoids kernel) {
    Gbounds sides = sides();
    TanhSamples x = new TanhSamples(0.5, sides.lx, sides.ux, slots(), slots());
    TanhSamples y = new TanhSamples(0.5, sides.ly, sides.uy, slots(), slots());
    double[] touch = slots();
    double[] atTouch = slots();
    Lines lines = lines();
    Slopes slopes = new Slopes(slots(), slots(), slots(), slots(), slots());
    return () -> {
      for (int repeat = 0; repeat < 2 * REPEATS; repeat++) {
        double side = repeat % 2 * 2 - 1;
        TanhSamples range = side > 0 ? x : y;
        kernel.tanh(range.lower(), range.atLower(), size);
        kernel.tanh(range.upper(), range.atUpper(), size);
        kernel.touches(side, range, touch, size);
        kernel.tanh(touch, atTouch, size);
        kernel.line(side, range, touch, atTouch, lines, size);
        kernel.slopes(x, y, slopes, size);
      }
    };
  }

  private Runnable planes(Planes kernel) {
    Gbounds sides = sides();
    Slopes slopes = new Slopes(slots(), slots(), slots(), slots(), slots());
    Lines first = lines();
    Lines second = lines();
    Plane lower = plane();
    Plane upper = plane();
    return () -> {
      for (int repeat = 0; repeat < 2 * REPEATS; repeat++) {
        double side = repeat % 2 * 2 - 1;
        kernel.fit(side, sides, slopes, side > 0 ? upper : lower, size);
        kernel.weigh(side, sides, first, second, side > 0 ? upper : lower, size);
      }
    };
  }

  private Gbounds sides() {
    Gbounds sides = new Gbounds(size);
    fill(sides.lx, sides.ld, sides.ux, sides.ud, sides.ly, sides.uy);
    for (int i = 0; i < size; i++) {
      sides.ld[i] *= 0.1;
      sides.ux[i] = sides.lx[i] + Math.abs(sides.ux[i]);
      sides.ud[i] = sides.ld[i] + 0.1 * Math.abs(sides.ud[i]);
      sides.ly[i] = sides.lx[i] + sides.ld[i];
      sides.uy[i] = sides.ux[i] + sides.ud[i];
    }
    return sides;
  }

  private Lines lines() {
    Lines lines = new Lines(size);
    fill(
        lines.lowerSlope,
        lines.lowerIntercept,
        lines.upperSlope,
        lines.upperIntercept,
        lines.least,
        lines.most);
    return lines;
  }

  private Plane plane() {
    Plane plane = new Plane(size);
    fill(plane.onX, plane.onY, plane.intercept, plane.weight);
    return plane;
  }

  private Intervals intervals() {
    Intervals intervals = new Intervals(size);
    fill(intervals.centre, intervals.radius, intervals.magnitude);
    return intervals;
  }

  private double[] slots() {
    return numbers(Width.padded(size));
  }

  private double[] numbers(int count) {
    double[] numbers = new double[count];
    fill(numbers);
    return numbers;
  }

  private void fill(double[]... empty) {
    for (double[] array : empty) {
      for (int i = 0; i < array.length; i++) {
        array[i] = random.nextDouble(-2, 2);
      }
      arrays.add(array);
    }
  }

  private static int[] multiples(int step, int first, int count) {
    int[] multiples = new int[count];
    for (int k = 0; k < count; k++) {
      multiples[k] = (first + k) * step;
    }
    return multiples;
  }
}
