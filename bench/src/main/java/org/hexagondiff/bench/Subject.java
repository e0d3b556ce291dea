package org.hexagondiff.bench;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import org.hexagondiff.Region;
import org.hexagondiff.Specification;
import org.hexagondiff.graph.Float16;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Window;
import org.hexagondiff.onnx.Choices;
import org.hexagondiff.onnx.OnnxReader;

/** Two networks and a box: from a folder, or seeded ones in the shapes of well-known pairs. */
record Subject(Graph first, Graph second, Region region) {
  /**
   * Takes {@code mnist}, {@code cifar}, {@code cifar10x}, or a folder with {@code first.onnx},
   * {@code second.onnx} and {@code box.vnnlib}.
   */
  static Subject named(String name) {
    DoubleUnaryOperator exact = DoubleUnaryOperator.identity();
    return switch (name) {
      case "mnist" -> around(dense(exact), dense(Float16::round), 0.002);
      case "cifar" -> around(convolutional(32, exact), convolutional(32, Float16::round), 0.002);
      case "cifar10x" ->
          around(convolutional(102, exact), convolutional(102, Float16::round), 0.002);
      default -> {
        Path folder = Checkout.root().resolve(name);
        yield new Subject(
            OnnxReader.read(folder.resolve("first.onnx"), Choices.NONE).graph(),
            OnnxReader.read(folder.resolve("second.onnx"), Choices.NONE).graph(),
            Specification.read(folder.resolve("box.vnnlib")).region());
      }
    };
  }

  private static Subject around(Graph first, Graph second, double radius) {
    double[] lower = new SplittableRandom(2).doubles(first.inputSize()).toArray();
    double[] upper = Arrays.stream(lower).map(x -> x + 2 * radius).toArray();
    return new Subject(first, second, Region.box(lower, upper));
  }

  /** 784 inputs and three layers of 100. */
  private static Graph dense(DoubleUnaryOperator rounding) {
    Layers layers = new Layers(784, rounding);
    for (int layer = 0; layer < 3; layer++) {
      layers.dense(100).relu();
    }
    return layers.dense(10).build();
  }

  /**
   * Four convolutions of 8 channels and a layer of 100. The neurons grow with the side's square.
   */
  private static Graph convolutional(int side, DoubleUnaryOperator rounding) {
    Layers layers = new Layers(3 * side * side, rounding);
    layers.convolution(3, side, 4, 2).relu();
    layers.convolution(8, side / 2, 3, 1).relu();
    layers.convolution(8, side / 2, 3, 1).relu();
    layers.convolution(8, side / 2, 4, 2).relu();
    return layers.dense(100).relu().dense(10).build();
  }

  private static final class Layers {
    private static final int CHANNELS = 8;

    private final SplittableRandom random = new SplittableRandom(1);
    private final GraphBuilder builder;
    private final DoubleUnaryOperator rounding;
    private int last = GraphBuilder.INPUT;

    Layers(int inputs, DoubleUnaryOperator rounding) {
      builder = new GraphBuilder(inputs);
      this.rounding = rounding;
    }

    Layers dense(int size) {
      int fanIn = builder.size(last);
      last = builder.dense("dense", last, weights(size * fanIn, fanIn), weights(size, fanIn));
      return this;
    }

    Layers convolution(int channels, int side, int taps, int stride) {
      Window.Axis axis = new Window.Axis(side, (side + 2 - taps) / stride + 1, taps, stride, 1, 1);
      Window window = new Window(channels, CHANNELS, 1, axis, axis);
      int fanIn = channels * window.taps();
      last =
          builder.add(
              "convolution",
              new Layer.Convolution(
                  last, window, weights(CHANNELS * fanIn, fanIn), weights(CHANNELS, fanIn)));
      return this;
    }

    Layers relu() {
      last = builder.activate("relu", last, Rectifier.RELU);
      return this;
    }

    Graph build() {
      return builder.build(last);
    }

    private double[] weights(int count, int fanIn) {
      double limit = Math.sqrt(6.0 / fanIn);
      return random.doubles(count, -limit, limit).map(rounding).toArray();
    }
  }
}
