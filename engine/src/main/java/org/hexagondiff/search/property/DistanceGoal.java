package org.hexagondiff.search.property;

import org.hexagondiff.eval.Enclosure;
import org.hexagondiff.query.Violation;
import org.hexagondiff.query.Violation.Metric;

/** Outputs far apart. It aims at each output in each direction, and at a norm that sums them. */
public final class DistanceGoal implements AttackGoal {
  private final Metric metric;
  private final double epsilon;
  private final double rtol;
  private final double[] differences;

  /** The slope of the tolerance in each of the first network's outputs. */
  private final double[] allowanceSlopes;

  private final double[] allowances;
  private double distance;

  DistanceGoal(Violation.Distance violation, int outputs) {
    metric = violation.metric();
    epsilon = violation.epsilon();
    rtol = violation.rtol();
    differences = new double[outputs];
    allowanceSlopes = new double[outputs];
    allowances = new double[outputs];
  }

  /** How far one output differs beyond its relative tolerance. */
  public static double excess(double rtol, double first, double second) {
    return Math.max(0, Math.abs(second - first) - rtol * Math.abs(first));
  }

  public static double distance(Metric metric, double rtol, double[] first, double[] second) {
    double largest = 0;
    double sum = 0;
    for (int j = 0; j < first.length; j++) {
      double size = excess(rtol, first[j], second[j]);
      largest = Math.max(largest, size);
      sum += metric == Metric.L2 ? size * size : size;
    }
    if (metric == Metric.LINF) {
      return largest;
    }
    return metric == Metric.L2 ? Math.max(largest, Math.sqrt(sum)) : sum;
  }

  @Override
  public int aims() {
    return 2 * differences.length + (metric == Metric.LINF ? 0 : 1);
  }

  @Override
  public double score(double[] input, double[] first, double[] second, double[] values) {
    for (int j = 0; j < differences.length; j++) {
      differences[j] = second[j] - first[j];
      allowanceSlopes[j] = Math.copySign(rtol, first[j]);
      allowances[j] = rtol * Math.abs(first[j]);
      values[2 * j] = differences[j] - allowances[j];
      values[2 * j + 1] = -differences[j] - allowances[j];
    }
    distance = distance(metric, rtol, first, second);
    if (metric != Metric.LINF) {
      values[2 * differences.length] = distance;
    }
    return distance - epsilon;
  }

  @Override
  public double condition(int aim, int rank, ConditionSlopes form) {
    if (rank > 0) {
      return Double.POSITIVE_INFINITY;
    }
    if (aim < 2 * differences.length) {
      double sign = aim % 2 == 0 ? 1 : -1;
      form.second[aim / 2] = sign;
      form.first[aim / 2] = -sign - allowanceSlopes[aim / 2];
      return sign * differences[aim / 2] - allowances[aim / 2];
    }
    for (int j = 0; j < differences.length; j++) {
      boolean round = metric == Metric.L2 && distance > 0;
      form.second[j] = round ? differences[j] / distance : Math.copySign(1, differences[j]);
      form.first[j] = -form.second[j];
    }
    return distance;
  }

  @Override
  public boolean isCertain(Enclosure input, Enclosure first, Enclosure second) {
    double sum = 0;
    for (int j = 0; j < differences.length; j++) {
      double apart = Math.max(second.lower(j) - first.upper(j), first.lower(j) - second.upper(j));
      if (rtol > 0) {
        double size = Math.max(-first.lower(j), first.upper(j));
        apart = Math.nextDown(apart) - Math.nextUp(rtol * size);
      }
      // Rounding is monotonic, so it cannot carry a difference past the double epsilon.
      if (apart > epsilon) {
        return true;
      }
      double least = Math.nextDown(apart);
      if (least > 0) {
        sum = Math.nextDown(sum + (metric == Metric.L2 ? Math.nextDown(least * least) : least));
      }
    }
    return metric != Metric.LINF && (metric == Metric.L2 ? Math.sqrt(sum) : sum) > epsilon;
  }
}
