package org.hexagondiff.search.attack;

import java.util.SplittableRandom;
import org.hexagondiff.eval.InputGrid;

/**
 * A climb without gradients, for networks with steps. Their difference is a sum of many roundings,
 * which no slope foretells. Moving a few inputs changes only some of those, so keeping the moves
 * that gain lines up more of them than any number of independent samples does.
 */
final class Walk {
  /** How far from a cell's middle an input is put: near the edge, with room for a runtime. */
  private static final double EDGE = 0.49;

  /** Steps between two looks at the slopes of the network that does not quantise its input. */
  private static final int LEANING = 64;

  /** The largest share of the inputs that one step moves. */
  private static final double MOST = 0.125;

  private final Domain domain;
  private final InputGrid grid;
  private final double[] point;
  private final double[] trial;
  private final double[] slopes;
  private int aim;
  private int remaining;
  private int steps;
  private double value;

  Walk(Domain domain, InputGrid grid) {
    this.domain = domain;
    this.grid = grid;
    point = new double[domain.size()];
    trial = new double[point.length];
    slopes = new double[point.length];
  }

  void start(double[] from, int aim, int length) {
    System.arraycopy(from, 0, point, 0, point.length);
    this.aim = aim;
    remaining = domain.freeInputs() > 0 ? length : 0;
    steps = 0;
  }

  void abandon() {
    remaining = 0;
  }

  boolean isRunning() {
    return remaining > 0;
  }

  /** Evaluates one point, and returns it. */
  double[] step(Landscape landscape, SplittableRandom random) {
    int phase = steps++ % LEANING;
    remaining--;
    System.arraycopy(point, 0, trial, 0, point.length);
    if (phase == 1 && grid.isPresent()) {
      lean();
    } else if (phase > 0) {
      mutate(random);
    }
    landscape.visit(trial);
    double reached = landscape.value(aim);
    if (phase == 0 || reached >= value) {
      value = reached;
      System.arraycopy(trial, 0, point, 0, point.length);
    }
    if (phase == 0 && grid.isPresent()) {
      landscape.select(aim, 0);
      landscape.gradientWithinCells(slopes);
    }
    return trial;
  }

  /** Within its cell an input moves one network only, so it goes to the better edge. */
  private void lean() {
    for (int i = 0; i < trial.length; i++) {
      if (grid.width(i) > 0 && Math.abs(slopes[i]) > 0) {
        double edge = grid.middle(i, trial[i]) + Math.copySign(EDGE * grid.width(i), slopes[i]);
        trial[i] = domain.snap(i, edge);
      }
    }
  }

  private void mutate(SplittableRandom random) {
    double most = Math.max(3, MOST * domain.freeInputs());
    for (int moves = (int) StrictMath.pow(most, random.nextDouble()); moves > 0; moves--) {
      int i = domain.freeInput(random.nextInt(domain.freeInputs()));
      double width = domain.width(i);
      double cell = grid.width(i);
      double least = cell > 0 ? Math.min(cell, width) : 0x1p-6 * width;
      double move = least * StrictMath.pow(width / least, random.nextDouble());
      // Whole cells keep the input at the same edge.
      move = cell > 0 ? cell * Math.max(1, Math.rint(move / cell)) : move;
      boolean up = random.nextDouble() * width > trial[i] - domain.lower[i];
      trial[i] = domain.snap(i, trial[i] + (up ? move : -move));
    }
  }
}
