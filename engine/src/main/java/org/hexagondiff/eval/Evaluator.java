package org.hexagondiff.eval;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;

/**
 * Computes a graph at one point: its values and gradients in doubles, an enclosure of its real
 * values, or what a float32 runtime might give. Each thread needs its own. It owns the values and
 * gradients that it returns and overwrites them in the next call, so a warm call allocates nothing.
 */
public final class Evaluator {
  /** How many float32 runtimes are imitated. */
  public static final int FLOAT32_RUNS = Float32Run.COUNT;

  /** The spread of a few float32 runs understates that of all runtimes. */
  private static final double CAUTION = 4;

  /** The input has none. */
  private final LayerEvaluator[] layers;

  /** The tensor that is given. */
  private final int start;

  private final Graph graph;
  private final int output;
  private final double[][] values;
  private final double[] ceilings;
  private double[][] gradients = {};
  private boolean[] inner = {};
  private boolean[] whole = {};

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
    ceilings = new double[graph.nodes().size()];
    Arrays.setAll(ceilings, t -> graph.nodes().get(t).ceiling().size());
    layers = new LayerEvaluator[graph.nodes().size()];
    values = new double[layers.length][];
    values[0] = new double[graph.inputSize()];
    for (int t = 1; t < layers.length; t++) {
      layers[t] = LayerEvaluators.of(graph, t);
      values[t] = new double[graph.layer(t).size()];
    }
  }

  /** Runs the graph in doubles, with no bound on their rounding, and returns its output. */
  public double[] evaluate(double[] input) {
    System.arraycopy(input, 0, values[start], 0, values[start].length);
    for (int t = start + 1; t < layers.length; t++) {
      layers[t].forward(values, values[t]);
    }
    return values[output];
  }

  /** A tensor's values at the input last evaluated. */
  public double[] values(int tensor) {
    return values[tensor];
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
      gradients = tensors();
    }
    for (int t = 0; t < tensor; t++) {
      Arrays.fill(gradients[t], 0);
    }
    System.arraycopy(form, 0, gradients[tensor], 0, gradients[tensor].length);
    for (int t = tensor; t > start; t--) {
      layers[t].backward(values, gradients[t], gradients, softness);
    }
    return gradients[start];
  }

  /**
   * Encloses every tensor's real values. Only roundings that really happen are charged, so an exact
   * value stays exact, and a tie at a quantiser or between two classes can be decided. Whatever
   * depends on an overflow, or on a function outside its domain, is not finite. Nor is any later
   * tensor once one passes its ceiling.
   */
  public Enclosure[] enclose(Enclosure input) {
    Enclosure[] tensors = new Enclosure[layers.length];
    tensors[start] = input;
    for (int t = start + 1; t < tensors.length; t++) {
      tensors[t] = layers[t].encloseAll(tensors, values[t].length);
    }
    boolean fits = true;
    for (int t = start; t < tensors.length; t++) {
      fits &= ceilings[t] == Double.POSITIVE_INFINITY || isWithin(tensors[t], ceilings[t]);
      if (!fits) {
        tensors[t] = new Enclosure(tensors[t].values(), new double[tensors[t].size()]);
        Arrays.fill(tensors[t].errors(), Double.NaN);
      }
    }
    return tensors;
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
    double[][] tensors = tensors();
    Enclosure[] runs = new Enclosure[Float32Run.COUNT];
    for (int number = 0; number < runs.length; number++) {
      imitate(input, new Float32Run(number), tensor, tensors);
      for (int j = 0; continuous && j < room.length; j++) {
        room[j] = Math.max(room[j], CAUTION * Math.abs(tensors[tensor][j] - real[j]));
      }
      runs[number] = new Enclosure(tensors[tensor].clone(), room);
    }
    return runs;
  }

  /** Runs the graph as one of the {@link #FLOAT32_RUNS} runtimes would, for {@link #values}. */
  public void evaluateInFloat32(double[] input, int run) {
    imitate(input, new Float32Run(run), layers.length - 1, values);
  }

  private void imitate(double[] input, Float32Run run, int last, double[][] tensors) {
    if (inner.length == 0) {
      inner = innerTensors(graph);
      whole = integerTensors(graph);
    }
    System.arraycopy(input, 0, tensors[start], 0, input.length);
    narrow(tensors[start]);
    for (int t = start + 1; t <= last; t++) {
      if (whole[t]
          || (graph.layer(t) instanceof Layer.Sparse sparse
              && (inner[t] || inner[sparse.input()]))) {
        layers[t].forward(tensors, tensors[t]);
      } else {
        layers[t].imitate(tensors, run, tensors[t]);
      }
      if (!inner[t] && !whole[t]) {
        narrow(tensors[t]);
      }
    }
  }

  /**
   * The tensors within a clip or a maximum. A graph spells those with differences and rectifiers,
   * but a runtime picks one of the operands, and rounds nothing.
   */
  private static boolean[] innerTensors(Graph graph) {
    Set<String> picking = new HashSet<>();
    for (Node node : graph.nodes()) {
      if (NonlinearEvaluator.isRelu(node.layer())) {
        picking.add(node.name());
      }
    }
    boolean[] inner = new boolean[graph.nodes().size()];
    for (Node node : graph.nodes()) {
      for (int input : node.layer().inputs()) {
        inner[input] |=
            picking.contains(node.name()) && graph.nodes().get(input).name().equals(node.name());
      }
    }
    return inner;
  }

  /** The tensors from a quantiser to an integer kernel, which a runtime holds as integers. */
  private static boolean[] integerTensors(Graph graph) {
    boolean[] whole = new boolean[graph.nodes().size()];
    for (int t = whole.length - 1; t > 0; t--) {
      Layer layer = graph.layer(t);
      int[] reads = layer.reads();
      int from = layer.inputs().length;
      for (int k = whole[t] && !(layer instanceof Layer.Quantize) ? 0 : from;
          k < reads.length;
          k++) {
        whole[reads[k]] = true;
      }
    }
    return whole;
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

  private double[][] tensors() {
    double[][] tensors = new double[values.length][];
    for (int t = 0; t < tensors.length; t++) {
      tensors[t] = new double[values[t].length];
    }
    return tensors;
  }

  private static void narrow(double[] tensor) {
    for (int j = 0; j < tensor.length; j++) {
      tensor[j] = (float) tensor[j];
    }
  }
}
