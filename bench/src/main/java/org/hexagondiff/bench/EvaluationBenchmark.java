package org.hexagondiff.bench;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.hexagondiff.eval.Enclosure;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** An image network at one point: its values, a float32 run, a gradient and an enclosure. */
public class EvaluationBenchmark extends Defaults {
  private static final int SIDE = 96;

  @Param({"residual", "separable"})
  public String network;

  private Evaluator evaluator;
  private int output;
  private double[] image;
  private double[] form;

  @Setup
  public void prepare(KernelChoice kernels) {
    Layers stem =
        new Layers(3 * SIDE * SIDE, weight -> (float) weight)
            .channels(3)
            .convolution(32, 3, 2)
            .relu();
    Layers body =
        network.equals("residual")
            ? stem.residual(32, 1).residual(64, 2).residual(128, 2)
            : stem.separable().convolution(64, 1, 2).separable().separable().separable();
    Graph graph = body.pool().dense(10).build();
    evaluator = new Evaluator(graph);
    output = graph.output();
    image = new SplittableRandom(1).doubles(graph.inputSize()).toArray();
    form = new double[graph.outputSize()];
    Arrays.fill(form, 1);
    evaluator.evaluate(image);
  }

  @Benchmark
  public double[] values() {
    return evaluator.evaluate(image);
  }

  @Benchmark
  public double[] float32() {
    evaluator.evaluateInFloat32(image, 0);
    return evaluator.values(output);
  }

  @Benchmark
  public double[] gradient() {
    return evaluator.gradient(output, form, 0);
  }

  @Benchmark
  public Enclosure enclosure() {
    return evaluator.enclose(Enclosure.exactly(image), output);
  }
}
