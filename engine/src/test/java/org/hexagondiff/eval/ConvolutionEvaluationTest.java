package org.hexagondiff.eval;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Numbers;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Terms;
import org.hexagondiff.graph.Window;
import org.junit.jupiter.api.Test;

/** The tiled convolution and the shared arrays, against each neuron's own list of terms. */
class ConvolutionEvaluationTest {
  private final Random random = new Random(1);

  @Test
  void everyGeometryGivesItsTermsAndTheirTranspose() {
    for (int trial = 0; trial < 400; trial++) {
      int groups = 1 + random.nextInt(3);
      int inputs = groups * (1 + random.nextInt(3));
      int outputs = groups * (1 + random.nextInt(6));
      compare(filter(0, new Window(inputs, outputs, groups, axis(), axis())), inputs);
    }
  }

  @Test
  void blocksAndBandsJoinUp() {
    Window.Axis few = new Window.Axis(3, 2, 3, 2, 1, 1);
    Window.Axis many = new Window.Axis(50, 50, 3, 1, 1, 1);
    compare(filter(0, new Window(19, 261, 1, few, few)), 19);
    compare(filter(0, new Window(261, 67, 1, few, few)), 261);
    compare(filter(0, new Window(4, 6, 2, many, many)), 4);
  }

  /** Small integers make every order of summation exact, in float32 too. */
  private void compare(Layer.Convolution layer, int channels) {
    int size = channels * layer.window().inputPositions();
    double[] input = integers(size);
    double[] form = integers(layer.size());
    double[] values = new double[layer.size()];
    double[] gradient = new double[size];
    Terms terms = new Terms();
    for (int j = 0; j < values.length; j++) {
      layer.list(j, terms);
      values[j] = terms.bias;
      for (int k = 0; k < terms.count; k++) {
        values[j] += terms.weights[k] * input[terms.columns[k]];
        gradient[terms.columns[k]] += terms.weights[k] * form[j];
      }
    }
    String window = layer.window().toString();
    Evaluator evaluator = new Evaluator(graph(size, layer));
    assertArrayEquals(values, evaluator.evaluate(input), 0, window);
    assertArrayEquals(gradient, evaluator.gradient(1, form, 0), 0, window);
    for (int run = 0; run < Evaluator.FLOAT32_RUNS; run++) {
      evaluator.evaluateInFloat32(input, run);
      assertArrayEquals(values, evaluator.values(1), 0, window);
    }
  }

  @Test
  void aFloat32RunRoundsEachSum() {
    Window.Axis point = Window.Axis.pointwise(1);
    Window window = new Window(3, 1, 1, point, point);
    Layer layer = new Layer.Convolution(0, window, new double[] {1, 1, 1}, new double[1]);
    Evaluator evaluator = new Evaluator(graph(3, layer));
    evaluator.evaluateInFloat32(new double[] {1 << 24, 1, 1}, 0);
    assertEquals(1 << 24, evaluator.values(1)[0]);
  }

  @Test
  void aLargeGraphGivesTheSameWhateverItKeeps() {
    Graph graph = residual();
    double[] input = random.doubles(graph.inputSize(), -1, 1).toArray();
    double[] form = integers(graph.outputSize());
    Evaluator full = new Evaluator(graph);
    full.values(1);
    Evaluator lean = new Evaluator(graph);
    double[] output = lean.evaluate(input);
    assertArrayEquals(full.evaluate(input), output);
    assertArrayEquals(
        full.gradient(graph.output(), form, 0), lean.gradient(graph.output(), form, 0));
    assertArrayEquals(full.values(graph.output()), output);
    full.evaluateInFloat32(input, 1);
    lean.evaluateInFloat32(input, 1);
    for (int t = 0; t < graph.nodes().size(); t++) {
      assertArrayEquals(full.values(t), lean.values(t), "tensor " + t);
    }
    lean.stopWhen(() -> true);
    assertThrows(CancellationException.class, () -> lean.evaluate(input));
  }

  @Test
  void aLargeGraphsEnclosureHoldsItsRealValues() {
    Graph graph = residual();
    double[] input = random.doubles(graph.inputSize(), -1, 1).toArray();
    Enclosure[] tensors = new Evaluator(graph).enclose(Enclosure.exactly(input));
    // A convolution, a scaling and a ReLU.
    for (int t = 1; t <= 3; t++) {
      for (int j = 0; j < tensors[t].size(); j += 997) {
        BigDecimal off = real(graph, t, j, input).subtract(new BigDecimal(tensors[t].values()[j]));
        assertTrue(off.abs().compareTo(new BigDecimal(tensors[t].errors()[j])) <= 0);
        assertTrue(tensors[t].errors()[j] < 1e-9);
      }
    }
    Enclosure alone = new Evaluator(graph).enclose(Enclosure.exactly(input), graph.output());
    assertArrayEquals(tensors[graph.output()].errors(), alone.errors());
    input[0] = Double.MAX_VALUE;
    assertTrue(!new Evaluator(graph).enclose(Enclosure.exactly(input), graph.output()).isFinite());
  }

  private static BigDecimal real(Graph graph, int tensor, int neuron, double[] input) {
    if (tensor == 0) {
      return new BigDecimal(input[neuron]);
    }
    if (!(graph.layer(tensor) instanceof Layer.Affine layer)) {
      return real(graph, tensor - 1, neuron, input).max(BigDecimal.ZERO);
    }
    Terms terms = new Terms();
    layer.list(neuron, terms);
    BigDecimal sum = new BigDecimal(terms.bias);
    for (int k = 0; k < terms.count; k++) {
      BigDecimal read = real(graph, tensor - 1, terms.columns[k], input);
      sum = sum.add(read.multiply(new BigDecimal(terms.weights[k])));
    }
    return sum;
  }

  /** Large enough to share arrays and to be enclosed quickly. */
  private Graph residual() {
    Window.Axis same = new Window.Axis(80, 80, 3, 1, 1, 1);
    Window.Axis still = Window.Axis.pointwise(80);
    GraphBuilder graph = new GraphBuilder(10 * 80 * 80);
    int x = GraphBuilder.INPUT;
    for (int block = 0; block < 3; block++) {
      int mixed = graph.add("mix", filter(x, new Window(10, 10, 1, same, same)));
      int scaled = graph.add("scale", filter(mixed, new Window(10, 10, 10, still, still)));
      x = graph.sum("add", x, graph.activate("relu", scaled, Rectifier.RELU));
    }
    int twice = graph.sum("twice", x, x);
    return graph.build(graph.sum("last", twice, graph.activate("relu", twice, Rectifier.RELU)));
  }

  private Window.Axis axis() {
    int taps = 1 + random.nextInt(4);
    int padding = random.nextInt(4);
    return new Window.Axis(
        1 + random.nextInt(9),
        1 + random.nextInt(7),
        taps,
        1 + random.nextInt(3),
        1 + random.nextInt(3),
        padding);
  }

  private Layer.Convolution filter(int input, Window window) {
    double[] weights = integers(window.filterSize() * window.outputChannels());
    FloatBuffer floats = FloatBuffer.allocate(weights.length);
    for (int k = 0; k < weights.length; k++) {
      floats.put(k, (float) weights[k]);
    }
    Numbers numbers = random.nextBoolean() ? Numbers.of(weights) : Numbers.of(floats);
    return new Layer.Convolution(input, window, numbers, integers(window.outputChannels()));
  }

  private static Graph graph(int inputs, Layer layer) {
    return new Graph(List.of(new Node("x", new Layer.Input(inputs)), new Node("y", layer)), 1, 1);
  }

  private double[] integers(int count) {
    return random.ints(count, -9, 10).asDoubleStream().toArray();
  }
}
