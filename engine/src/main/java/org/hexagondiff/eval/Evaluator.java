package org.hexagondiff.eval;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.kernel.Kernels;
import org.jspecify.annotations.Nullable;

/**
 * Computes a graph at one point: its values and gradients in doubles, an enclosure of its real
 * values, or what a float32 runtime might give. Each thread needs its own. It owns the values and
 * gradients that it returns and overwrites them in the next call, so a warm call allocates nothing.
 *
 * <p>Of a large graph it keeps only the tensors that have been of use so far: at first the output
 * and the logits, then those that a gradient needs, and all once any other is asked for.
 */
public final class Evaluator {
  /** How many float32 runtimes are imitated. */
  public static final int FLOAT32_RUNS = Float32Run.COUNT;

  /** The spread of a few float32 runs understates that of all runtimes. */
  private static final double CAUTION = 4;

  /** Up to so many neurons, all are kept from the start. */
  private static final long FEW_NEURONS = 1 << 19;

  /**
   * From so many terms on, following each rounding takes too long, and a call is worth stopping.
   */
  private static final long MANY_TERMS = 1 << 24;

  private static final int DOUBLES = -1;

  /** The input has none. */
  private final LayerEvaluator[] layers;

  /** The tensor that is given. */
  private final int start;

  private final Graph graph;
  private final int output;
  private final long terms;
  private final Buffers buffers;
  private final BitSet kept = new BitSet();
  private final BitSet inPlace = new BitSet();

  /** Made at first need, as are the gradients. */
  private double[][] values = {};

  private double[][] gradients = {};

  /** The tensors whose gradients the present call has begun. */
  private final BitSet reached = new BitSet();

  private @Nullable Float32Steps float32;
  private @Nullable BooleanSupplier stop;

  /** The float32 run that gave the values, or {@link #DOUBLES}. */
  private int lastRun = DOUBLES;

  public Evaluator(Graph graph) {
    this(graph, 0);
  }

  /** An evaluator that takes the network's own input, and skips the layers of any region. */
  public static Evaluator withoutPrefix(Graph graph) {
    return new Evaluator(graph, graph.prefix() == null ? 0 : graph.prefix().last());
  }

  private Evaluator(Graph graph, int start) {
    this.graph = graph;
    this.start = start;
    output = graph.output();
    buffers = new Buffers(graph);
    layers = new LayerEvaluator[graph.nodes().size()];
    Scratch scratch = new Scratch();
    long neurons = 0;
    long work = 0;
    for (int t = 1; t < layers.length; t++) {
      layers[t] = LayerEvaluators.of(graph, t, scratch);
      inPlace.set(t, layers[t].worksInPlace());
      neurons += graph.layer(t).size();
      work += graph.layer(t).terms();
    }
    terms = work;
    kept.set(0, neurons <= FEW_NEURONS ? layers.length : start + 1);
    kept.set(output);
    kept.set(graph.logits());
    Kernels.prepareToEvaluate(terms);
  }

  /**
   * From now on a call on a large graph asks before each layer whether to stop, and if so throws a
   * {@link CancellationException}. The values are then of no use until the next evaluation.
   */
  public void stopWhen(BooleanSupplier stopped) {
    stop = terms >= MANY_TERMS ? stopped : null;
  }

  private void poll() {
    if (stop != null && stop.getAsBoolean()) {
      throw new CancellationException();
    }
  }

  /** Runs the graph in doubles, with no bound on their rounding, and returns its output. */
  public double[] evaluate(double[] input) {
    lastRun = DOUBLES;
    run(input, DOUBLES, layers.length - 1, arrays());
    return values[output];
  }

  /**
   * The same where some tensors are known already, the input among them. What only they need is not
   * computed, so no values but the output's are of use afterwards.
   */
  public double[] evaluateFrom(Map<Integer, double[]> known) {
    BitSet needed = new BitSet();
    needed.set(output);
    for (int t = output; t > start; t = needed.previousSetBit(t - 1)) {
      if (!known.containsKey(t)) {
        Arrays.stream(buffers.reads[t]).forEach(needed::set);
      }
    }
    double[][] tensors = arrays();
    for (int t = needed.nextSetBit(0); t >= 0; t = needed.nextSetBit(t + 1)) {
      double[] given = known.get(t);
      if (given == null) {
        poll();
        layers[t].forward(tensors, tensors[t]);
      } else {
        System.arraycopy(given, 0, tensors[t], 0, given.length);
      }
    }
    return tensors[output];
  }

  /** A node of the model whose result holds NaN, or else an infinity. */
  public record NotFinite(String node, boolean nan) {}

  /**
   * Runs the graph in doubles up to the first such node, if there is one. Only a node's last layer
   * counts, since the others are this engine's spelling. The values are of no use afterwards.
   */
  public @Nullable NotFinite firstNotFinite(double[] input) {
    double[][] tensors = arrays();
    System.arraycopy(input, 0, tensors[start], 0, tensors[start].length);
    for (int t = start + 1; t < layers.length; t++) {
      poll();
      layers[t].forward(tensors, tensors[t]);
      String name = graph.nodes().get(t).name();
      double largest = 0;
      if (t + 1 == layers.length || !graph.nodes().get(t + 1).name().equals(name)) {
        for (double value : tensors[t]) {
          largest = Math.max(largest, Math.abs(value));
        }
      }
      if (!Double.isFinite(largest)) {
        return new NotFinite(name, Double.isNaN(largest));
      }
    }
    return null;
  }

  /** A tensor's values at the input last evaluated. */
  public double[] values(int tensor) {
    if (!kept.get(tensor)) {
      BitSet all = new BitSet();
      all.set(0, layers.length);
      keep(all);
    }
    return arrays()[tensor];
  }

  private double[][] arrays() {
    if (values.length == 0) {
      values = buffers.assign(new double[layers.length][], kept, inPlace);
    }
    return values;
  }

  /** Keeps more tensors from now on, and computes them at the last input if there was one. */
  public void keep(BitSet tensors) {
    BitSet more = (BitSet) tensors.clone();
    more.andNot(kept);
    if (more.isEmpty() || values.length == 0) {
      kept.or(more);
      return;
    }
    double[][] staying = new double[layers.length][];
    for (int t = kept.nextSetBit(0); t >= 0; t = kept.nextSetBit(t + 1)) {
      staying[t] = values[t];
    }
    kept.or(more);
    values = buffers.assign(staying, kept, inPlace);
    run(values[start], lastRun, layers.length - 1, values);
  }

  /** Computes the tensors up to the last, in doubles or as a float32 run. */
  private void run(double[] input, int number, int last, double[][] tensors) {
    System.arraycopy(input, 0, tensors[start], 0, tensors[start].length);
    if (number == DOUBLES) {
      for (int t = start + 1; t <= last; t++) {
        poll();
        layers[t].forward(tensors, tensors[t]);
      }
      return;
    }
    if (float32 == null) {
      float32 = new Float32Steps(graph);
    }
    Float32Run run = new Float32Run(number);
    Elementwise.narrow(tensors[start]);
    for (int t = start + 1; t <= last; t++) {
      poll();
      float32.take(t, layers[t], run, tensors);
    }
  }

  /**
   * The gradient of {@code form . tensor} with respect to the input last evaluated. A rounding
   * counts as the identity, since its true derivative is zero wherever it has one.
   *
   * <p>With softness it feels kinks from a distance: each rectifier's slope changes along a ramp,
   * whose half-width is about {@code softness} times the mean size of its layer's inputs. A jump is
   * spread over the same width.
   */
  public double[] gradient(int tensor, double[] form, double softness) {
    if (gradients.length == 0) {
      BitSet recalled = new BitSet();
      for (int t = start + 1; t < layers.length; t++) {
        layers[t].recall(recalled);
      }
      keep(recalled);
      gradients = buffers.assign(new double[layers.length][], only(start), new BitSet());
    }
    double[][] at = arrays();
    reached.clear();
    begin(start);
    reached.set(tensor);
    System.arraycopy(form, 0, gradients[tensor], 0, gradients[tensor].length);
    for (int t = tensor; t > start; t = reached.previousSetBit(t - 1)) {
      for (int input : buffers.reads[t]) {
        begin(input);
      }
      poll();
      layers[t].backward(at, gradients[t], gradients, softness);
    }
    return gradients[start];
  }

  private void begin(int tensor) {
    if (!reached.get(tensor)) {
      reached.set(tensor);
      Arrays.fill(gradients[tensor], 0);
    }
  }

  /** The given tensors and one more. */
  private BitSet only(int tensor) {
    BitSet tensors = new BitSet();
    tensors.set(0, start + 1);
    tensors.set(tensor);
    return tensors;
  }

  /**
   * Encloses every tensor's real values. Only roundings that really happen are charged, so an exact
   * value stays exact, and a tie at a quantiser or between two classes can be decided. Whatever
   * depends on an overflow, or on a function outside its domain, is not finite. Nor is any later
   * tensor once one passes its ceiling.
   *
   * <p>A large graph with no steps is charged the most that its sums could round.
   */
  public Enclosure[] enclose(Enclosure input) {
    BitSet all = new BitSet();
    all.set(start, layers.length);
    return enclose(input, all);
  }

  /** The same for one tensor, with no memory for the others. */
  public Enclosure enclose(Enclosure input, int tensor) {
    return enclose(input, only(tensor))[tensor];
  }

  @SuppressWarnings("NullAway") // A tensor is dropped only after its last reader.
  private Enclosure[] enclose(Enclosure input, BitSet wanted) {
    boolean quickly = terms >= MANY_TERMS && !jumps();
    Enclosure[] tensors = new Enclosure[layers.length];
    Enclosure[] results = new Enclosure[layers.length];
    tensors[start] = input;
    boolean fits = true;
    for (int t = start; t < wanted.length(); t++) {
      int size = graph.layer(t).size();
      if (t > start) {
        poll();
        tensors[t] =
            quickly ? layers[t].encloseQuickly(tensors, size) : layers[t].encloseAll(tensors, size);
      }
      double ceiling = graph.nodes().get(t).ceiling().size();
      fits &= ceiling == Double.POSITIVE_INFINITY || isWithin(tensors[t], ceiling);
      if (wanted.get(t)) {
        results[t] = fits ? tensors[t] : tensors[t].withoutLimits();
      }
      for (int read : buffers.reads[t]) {
        if (buffers.lastReader[read] == t) {
          tensors[read] = null;
        }
      }
    }
    return results;
  }

  private static boolean isWithin(Enclosure tensor, double size) {
    Drift extent = Drift.of(tensor);
    return extent.size() + extent.error() <= size;
  }

  /**
   * A tensor as several float32 runtimes might compute it, each with the room that yet others may
   * need. This is an estimate, and proves nothing.
   *
   * @param real the tensor's real values at this input
   */
  public Enclosure[] imitateFloat32(int tensor, double[] input, double[] real) {
    double[] room = new double[real.length];
    // After a jump, runs differ by whole steps, which say nothing about each other's size.
    boolean continuous = !jumps();
    double[][] tensors = buffers.assign(new double[layers.length][], only(tensor), inPlace);
    Enclosure[] runs = new Enclosure[Float32Run.COUNT];
    for (int number = 0; number < runs.length; number++) {
      run(input, number, tensor, tensors);
      for (int j = 0; continuous && j < room.length; j++) {
        room[j] = Math.max(room[j], CAUTION * Math.abs(tensors[tensor][j] - real[j]));
      }
      runs[number] = new Enclosure(tensors[tensor].clone(), room);
    }
    return runs;
  }

  /** Runs the graph as one of the {@link #FLOAT32_RUNS} runtimes would, for {@link #values}. */
  public void evaluateInFloat32(double[] input, int run) {
    lastRun = run;
    run(input, run, layers.length - 1, arrays());
  }

  /** Whether the graph has steps, such as a rounding that it spells out. */
  public boolean jumps() {
    for (int t = 1; t < layers.length; t++) {
      if (layers[t].jumps()) {
        return true;
      }
    }
    return false;
  }
}
