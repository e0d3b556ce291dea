package org.hexagondiff.bench;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.hexagondiff.graph.Factors;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Groups;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Window;

/** Stacks layers with seeded weights, which a rounding makes those of a pair's second network. */
final class Layers {
  private final SplittableRandom random = new SplittableRandom(1);
  private final GraphBuilder builder;
  private final DoubleUnaryOperator rounding;
  private int last = GraphBuilder.INPUT;

  /** The last tensor is so many square planes. */
  private int channels;

  Layers(int inputs, DoubleUnaryOperator rounding) {
    builder = new GraphBuilder(inputs);
    this.rounding = rounding;
  }

  /** Reads the last tensor as an image. */
  Layers channels(int count) {
    channels = count;
    return this;
  }

  /** Adds the one input to every pixel of a seeded image, in both networks alike. */
  Layers shift(int pixels) {
    double[] ones = new double[pixels];
    Arrays.fill(ones, 1);
    last = builder.dense("shift", last, ones, random.doubles(pixels).toArray());
    return this;
  }

  Layers dense(int size) {
    int fanIn = builder.size(last);
    last = builder.dense("dense", last, weights(size * fanIn, fanIn), weights(size, fanIn));
    return this;
  }

  Layers convolution(int outputs, int taps, int stride) {
    return grouped(outputs, taps, stride, 1);
  }

  /** A convolution of each channel by itself, then one across the channels. */
  Layers separable() {
    return grouped(channels, 3, 1, channels).relu().convolution(channels, 1, 1).relu();
  }

  /** Two convolutions, and a shortcut around them. */
  Layers residual(int outputs, int stride) {
    int input = last;
    int inputChannels = channels;
    int branch = convolution(outputs, 3, stride).relu().convolution(outputs, 3, 1).last;
    last = input;
    if (stride > 1) {
      channels(inputChannels).convolution(outputs, 1, stride);
    }
    last = builder.sum("shortcut", last, branch);
    return relu();
  }

  /** The mean of each channel. */
  Layers pool() {
    int size = builder.size(last);
    int plane = size / channels;
    int[] starts = IntStream.rangeClosed(0, channels).map(channel -> channel * plane).toArray();
    double[] shares = new double[size];
    Arrays.fill(shares, 1.0 / plane);
    int[] columns = IntStream.range(0, size).toArray();
    last =
        builder.add("pool", new Layer.Sparse(last, starts, columns, shares, new double[channels]));
    return this;
  }

  /** One head of self-attention, in which each position of the image is a token. */
  Layers attention() {
    int input = last;
    int width = channels;
    int tokens = builder.size(input) / width;
    int queries = byToken(convolution(width, 1, 1).last, tokens);
    last = input;
    int keys = convolution(width, 1, 1).last;
    last = input;
    int values = byToken(convolution(width, 1, 1).last, tokens);
    int scores = new Factors(builder, "scores").product(queries, keys, 1, tokens, width, tokens);
    int[] rows = IntStream.rangeClosed(0, tokens).map(row -> row * tokens).toArray();
    int shares = new Groups(builder, "softmax").softmax(scores, rows);
    last = new Factors(builder, "mixture").product(shares, values, 1, tokens, tokens, width);
    return this;
  }

  Layers relu() {
    last = builder.activate("relu", last, Rectifier.RELU);
    return this;
  }

  Graph build() {
    return builder.build(last);
  }

  private int byToken(int tensor, int tokens) {
    int[] sources =
        IntStream.range(0, tokens * channels)
            .map(k -> k % channels * tokens + k / channels)
            .toArray();
    return builder.select("transpose", tensor, sources);
  }

  private Layers grouped(int outputs, int taps, int stride, int groups) {
    int side = (int) Math.sqrt(builder.size(last) / (double) channels);
    int padding = (taps - 1) / 2;
    int after = (side + 2 * padding - taps) / stride + 1;
    Window.Axis axis = new Window.Axis(side, after, taps, stride, 1, padding);
    Window window = new Window(channels, outputs, groups, axis, axis);
    int fanIn = channels / groups * window.taps();
    last =
        builder.add(
            "convolution",
            new Layer.Convolution(
                last, window, weights(outputs * fanIn, fanIn), weights(outputs, fanIn)));
    return channels(outputs);
  }

  private double[] weights(int count, int fanIn) {
    double limit = Math.sqrt(6.0 / fanIn);
    return random.doubles(count, -limit, limit).map(rounding).toArray();
  }
}
