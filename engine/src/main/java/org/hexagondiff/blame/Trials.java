package org.hexagondiff.blame;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.property.DistanceGoal;
import org.hexagondiff.search.schedule.InOrder;
import org.hexagondiff.search.schedule.Quota;

/** Runs the first graph with each change alone, from where that change begins. */
public final class Trials {
  /** The most inputs that are drawn. */
  public static final int INPUTS = 64;

  /** Fewer are drawn once whole runs of all changes would take more multiplications than this. */
  private static final double WORK = 8e10;

  /** The runs, and the tensors that they start from, may each take this part of the heap. */
  private static final int HEAP_PART = 4;

  final Splice splice;
  final Quota quota;
  final List<double[]> inputs = new ArrayList<>();

  /** The differences that each change has caused, and last those of all together. */
  final List<DoubleSummaryStatistics> seen = new ArrayList<>();

  /** The largest output of the first graph. */
  double size;

  private final Violation.Metric metric;
  private final List<double[]> wanted = new ArrayList<>();
  private final BitSet joints = new BitSet();

  /** How many copies of the first graph's tensors fit that part of the heap. */
  private final long copies;

  public Trials(Splice splice, Violation.Metric metric, Quota quota) {
    this.splice = splice;
    this.metric = metric;
    this.quota = quota;
    Stream.generate(DoubleSummaryStatistics::new)
        .limit(splice.changes().size() + 1L)
        .forEach(seen::add);
    Arrays.stream(splice.joints).filter(t -> t != Joints.NONE).forEach(joints::set);
    joints.set(splice.first().output());
    long neurons = splice.first().neurons();
    copies = Math.max(1, Runtime.getRuntime().maxMemory() / (HEAP_PART * Double.BYTES * neurons));
  }

  public Splice splice() {
    return splice;
  }

  /** Tries one input, and more for up to a third of the time. False if none was finished. */
  public boolean draw(Supplier<double[]> source) {
    double work = splice.first().nodes().stream().mapToLong(node -> node.layer().terms()).sum();
    double most = Math.min(INPUTS, WORK / (work * seen.size() + 1));
    double spared = quota.remaining() * 2 / 3;
    for (int count = 1; count > 0; ) {
      double before = quota.seconds();
      if (!add(Stream.generate(source).limit(count).toList())) {
        break;
      }
      double room = count * (quota.remaining() - spared) / (quota.seconds() - before);
      count =
          (int)
              Math.min(Math.min(room, most - inputs.size()), Math.min(copies, 4L * inputs.size()));
    }
    return !inputs.isEmpty();
  }

  /** Tries every change at more inputs. False, and they do not count, if the time is up first. */
  public boolean add(List<double[]> more) {
    List<double[][]> starts = new ArrayList<>();
    try {
      more.forEach(input -> starts.add(jointsAt(input)));
    } catch (CancellationException stopped) {
      return false;
    }
    List<Change> all = splice.changes();
    List<double[]> round = new ArrayList<>();
    InOrder.run(
        seen.size(),
        copies,
        quota,
        (k, threads) -> attempt(k < all.size() ? List.of(all.get(k)) : all, starts),
        (distances, k) -> round.add(distances));
    if (round.stream().filter(each -> each.length == more.size()).count() < seen.size()) {
      return false;
    }
    for (int k = 0; k < seen.size(); k++) {
      Arrays.stream(round.get(k)).forEach(seen.get(k));
    }
    inputs.addAll(more);
    for (double[][] start : starts) {
      double[] output = start[splice.first().output()];
      wanted.add(output);
      size = Math.max(size, Arrays.stream(output).map(Math::abs).max().orElse(0));
    }
    return true;
  }

  private double[][] jointsAt(double[] input) {
    Evaluator first = new Evaluator(splice.first());
    first.stopWhen(quota);
    first.keep(joints);
    first.evaluate(input);
    double[][] values = new double[joints.length()][];
    joints.stream().forEach(t -> values[t] = first.values(t));
    return values;
  }

  /** The difference at each start, or none if the time is up. */
  private double[] attempt(List<Change> made, List<double[][]> starts) {
    if (quota.isOver()) {
      return new double[0];
    }
    Splice.Mixture mixture = splice.mix(made);
    Evaluator evaluator = new Evaluator(mixture.graph());
    evaluator.stopWhen(quota);
    double[] distances = new double[starts.size()];
    try {
      for (int k = 0; k < distances.length; k++) {
        double[][] start = starts.get(k);
        Map<Integer, double[]> known = new HashMap<>();
        mixture.untouched().forEach((tensor, ours) -> known.put(tensor, start[ours]));
        distances[k] = distance(start[splice.first().output()], evaluator.evaluateFrom(known));
      }
    } catch (CancellationException stopped) {
      return new double[0];
    }
    return distances;
  }

  /** The differences that some changes cause together, at one input even if that is late. */
  DoubleSummaryStatistics together(List<Change> made) {
    Evaluator evaluator = new Evaluator(splice.with(made));
    DoubleSummaryStatistics all = new DoubleSummaryStatistics();
    for (int k = inputs.size() - 1; k >= 0 && (all.getCount() == 0 || !quota.isOver()); k--) {
      all.accept(distance(wanted.get(k), evaluator.evaluate(inputs.get(k))));
    }
    return all;
  }

  /** An overflow counts as a huge difference, and not as none. */
  private double distance(double[] first, double[] second) {
    double distance = DistanceGoal.distance(metric, 0, first, second);
    return Double.isFinite(distance) ? distance : Float.MAX_VALUE;
  }
}
