package org.hexagondiff.search.attack;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Window;
import org.hexagondiff.query.Box;

/** Small graphs and boxes for tests. */
final class Graphs {
  private Graphs() {}

  /** The layers after the input, whose last is the output. */
  static Graph of(int inputs, Layer... layers) {
    List<Node> nodes = new ArrayList<>(List.of(new Node("input", new Layer.Input(inputs))));
    for (Layer layer : layers) {
      nodes.add(new Node("layer", layer));
    }
    return new Graph(nodes, layers.length, layers.length);
  }

  /** One dense layer, with weights listed input by input. */
  static Graph affine(double[] bias, double... weights) {
    return of(weights.length / bias.length, new Layer.Dense(0, weights, bias));
  }

  /** A ReLU network; one seed gives the same weights, each moved by up to {@code noise}. */
  static Graph relu(long seed, double noise, int... widths) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Layer> layers = new ArrayList<>();
    for (int k = 1; k < widths.length; k++) {
      double[] weights = floats(random, widths[k - 1] * widths[k], 2 / Math.sqrt(widths[k - 1]));
      for (int i = 0; i < weights.length; i++) {
        weights[i] = (float) (weights[i] + noise * random.nextDouble(-1, 1));
      }
      layers.add(new Layer.Dense(layers.size(), weights, floats(random, widths[k], 0.1)));
      if (k + 1 < widths.length) {
        layers.add(new Layer.Nonlinear(layers.size(), widths[k], Rectifier.RELU));
      }
    }
    return of(widths[0], layers.toArray(Layer[]::new));
  }

  /** A branching graph with every kind of layer, and a convolution of random geometry. */
  static Graph mixed(SplittableRandom random, boolean rounding) {
    int groups = random.nextInt(1, 3);
    Window window =
        new Window(
            groups * random.nextInt(1, 4),
            groups * random.nextInt(1, 11),
            groups,
            axis(random),
            axis(random));
    int size = window.outputChannels() * window.outputPositions();
    int filterWeights = window.taps() * window.inputsPerGroup() * window.outputChannels();
    double[] steps = random.doubles(size, 0.01, 0.1).toArray();
    int[] starts = new int[size + 1];
    Arrays.setAll(starts, j -> 2 * j);
    int[] columns = random.ints(2L * size, 0, size).toArray();
    return of(
        window.inputChannels() * window.inputPositions(),
        new Layer.Convolution(
            0,
            window,
            floats(random, filterWeights, 1),
            floats(random, window.outputChannels(), 1)),
        rounding ? new Layer.Quantize(1, steps) : new Layer.Sum(1, 1, size),
        new Layer.Nonlinear(2, size, Rectifier.RELU),
        new Layer.Sparse(3, starts, columns, floats(random, 2 * size, 1), floats(random, size, 1)),
        new Layer.Sum(4, 1, size),
        rounding ? new Layer.Half(5, size) : new Layer.Nonlinear(5, size, new Rectifier(0.1)),
        new Layer.Nonlinear(6, size, Rectifier.RELU),
        new Layer.Dense(7, floats(random, size * 19, 1), floats(random, 19, 1)));
  }

  private static Window.Axis axis(SplittableRandom random) {
    int input = random.nextInt(5, 8);
    int taps = random.nextInt(1, 4);
    int stride = random.nextInt(1, 3);
    int dilation = random.nextInt(1, 3);
    int padding = random.nextInt(3);
    int output = (input + padding + random.nextInt(2) - dilation * (taps - 1) - 1) / stride + 1;
    return new Window.Axis(input, output, taps, stride, dilation, padding);
  }

  static double[] floats(SplittableRandom random, int count, double size) {
    return random.doubles(count, -size, size).map(x -> (float) x).toArray();
  }

  static Box cube(int size, double lower, double upper) {
    double[] lowers = new double[size];
    double[] uppers = new double[size];
    Arrays.fill(lowers, lower);
    Arrays.fill(uppers, upper);
    return new Box(lowers, uppers);
  }
}
