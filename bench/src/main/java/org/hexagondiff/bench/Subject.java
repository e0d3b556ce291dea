package org.hexagondiff.bench;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import org.hexagondiff.Region;
import org.hexagondiff.Specification;
import org.hexagondiff.graph.Float16;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.model.Choices;
import org.hexagondiff.onnx.OnnxReader;

/** Two networks and a box: from a folder, or seeded ones in the shapes of well-known pairs. */
record Subject(Graph first, Graph second, Region region) {
  /**
   * Takes the name of a seeded pair, or a folder with {@code first.onnx}, {@code second.onnx} and
   * {@code box.vnnlib}.
   */
  static Subject named(String name) {
    return switch (name) {
      case "mnist" -> seeded(Subject::dense, 0.002);
      case "cifar" -> seeded(rounding -> convolutional(32, rounding), 0.002);
      case "cifar10x" -> seeded(rounding -> convolutional(102, rounding), 0.002);
      case "resnet-shift" -> seeded(Subject::shiftedResidual, 0.0002);
      case "keywords" -> seeded(Subject::separable, 0.0001);
      case "attention" -> seeded(Subject::attentive, 0.002);
      default -> {
        Path folder = Checkout.root().resolve(name);
        yield new Subject(
            OnnxReader.read(folder.resolve("first.onnx"), Choices.NONE).graph(),
            OnnxReader.read(folder.resolve("second.onnx"), Choices.NONE).graph(),
            Specification.read(folder.resolve("box.vnnlib")).region());
      }
    };
  }

  /** A network against its copy with float16 weights. */
  private static Subject seeded(Function<DoubleUnaryOperator, Graph> network, double radius) {
    Graph first = network.apply(DoubleUnaryOperator.identity());
    double[] lower = new SplittableRandom(2).doubles(first.inputSize()).toArray();
    double[] upper = Arrays.stream(lower).map(x -> x + 2 * radius).toArray();
    return new Subject(first, network.apply(Float16::round), Region.box(lower, upper));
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
    Layers layers = new Layers(3 * side * side, rounding).channels(3);
    layers.convolution(8, 4, 2).relu();
    layers.convolution(8, 3, 1).relu();
    layers.convolution(8, 3, 1).relu();
    layers.convolution(8, 4, 2).relu();
    return layers.dense(100).relu().dense(10).build();
  }

  /** ResNet-8, whose one input is added to every pixel. */
  private static Graph shiftedResidual(DoubleUnaryOperator rounding) {
    Layers layers = new Layers(1, rounding).shift(3 * 32 * 32).channels(3);
    layers.convolution(16, 3, 1).relu();
    return layers.residual(16, 1).residual(32, 2).residual(64, 2).pool().dense(10).build();
  }

  /** A DS-CNN: a convolution to 64 channels, four separable ones and a mean. */
  private static Graph separable(DoubleUnaryOperator rounding) {
    Layers layers = new Layers(22 * 22, rounding).channels(1).convolution(64, 6, 2).relu();
    for (int block = 0; block < 4; block++) {
      layers.separable();
    }
    return layers.pool().dense(12).build();
  }

  /** Sixteen patches, as tokens of 16 features. */
  private static Graph attentive(DoubleUnaryOperator rounding) {
    Layers layers = new Layers(8 * 8, rounding).channels(1).convolution(16, 2, 2);
    return layers.attention().dense(10).build();
  }
}
