package org.hexagondiff.search.attack;

import java.util.SplittableRandom;
import org.hexagondiff.graph.Float16;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;

/**
 * Runs a graph as a float32 runtime might, to tell whether a violation would show there too. It is
 * an estimate, and decides only which counterexample is reported.
 */
final class Rehearsal {
  /** Runs take turns at the order of summation and at whether float16 tensors are rounded. */
  static final int RUNS = 4;

  /** The spread of a few runs understates that of all runtimes. */
  private static final double CAUTION = 4;

  /** Fused integer kernels reach a quantiser by other roundings, about this far away. */
  private static final double DITHER = 0x1p-21;

  private Rehearsal() {}

  /** For each run, a tensor's values with the room that other runtimes may need. */
  static Enclosure[] run(Graph graph, int tensor, double[] input, double[] real) {
    double[] room = new double[real.length];
    boolean continuous = !rounds(graph);
    Enclosure[] runs = new Enclosure[RUNS];
    for (int run = 0; run < RUNS; run++) {
      // After a rounding, runs differ by jumps, which say nothing about each other's size.
      double[] values = once(graph, tensor, input, run);
      for (int j = 0; continuous && j < room.length; j++) {
        double drift = Math.abs(values[j] - real[j]);
        room[j] = Math.max(room[j], CAUTION * drift);
      }
      runs[run] = new Enclosure(values, room);
    }
    return runs;
  }

  /** Whether the graph spells out a rounding, which makes it discontinuous. */
  static boolean rounds(Graph graph) {
    for (int t = 0; t < graph.nodes().size(); t++) {
      if (graph.layer(t) instanceof Layer.Quantize || graph.layer(t) instanceof Layer.Half) {
        return true;
      }
    }
    return false;
  }

  private static double[] once(Graph graph, int tensor, double[] input, int run) {
    SplittableRandom random = new SplittableRandom(run);
    Terms terms = new Terms();
    double[][] tensors = new double[tensor + 1][];
    tensors[0] = new double[input.length];
    for (int i = 0; i < input.length; i++) {
      tensors[0][i] = (float) input[i];
    }
    for (int t = 1; t <= tensor; t++) {
      Layer layer = graph.layer(t);
      int[] inputs = layer.inputs();
      double[] in = tensors[inputs[0]];
      double[] out = new double[layer.size()];
      for (int j = 0; j < out.length; j++) {
        double value;
        if (layer instanceof Layer.Sum) {
          value = in[j] + tensors[inputs[1]][j];
        } else if (layer instanceof Layer.Nonlinear nonlinear) {
          value = nonlinear.activation().value(in[j]);
        } else if (layer instanceof Layer.Quantize quantize) {
          double step = quantize.steps()[j];
          double dither = run == 0 ? 0 : random.nextDouble(-DITHER, DITHER);
          value = Math.rint(in[j] / step * (1 + dither)) * step;
        } else if (layer instanceof Layer.Half) {
          // On a CPU, onnxruntime keeps float32 between float16 operators.
          value = run % 2 == 0 ? Float16.round(in[j]) : in[j];
        } else {
          terms.list(layer, j);
          value = sum(terms, in, terms.count * run / RUNS, run % 2 == 0);
        }
        out[j] = (float) value;
      }
      tensors[t] = out;
    }
    return tensors[tensor];
  }

  private static float sum(Terms terms, double[] in, int from, boolean biasFirst) {
    float sum = biasFirst ? (float) terms.bias : 0;
    for (int n = 0; n < terms.count; n++) {
      int k = from + n < terms.count ? from + n : from + n - terms.count;
      sum += (float) terms.weights[k] * (float) in[terms.columns[k]];
    }
    return biasFirst ? sum : sum + (float) terms.bias;
  }
}
