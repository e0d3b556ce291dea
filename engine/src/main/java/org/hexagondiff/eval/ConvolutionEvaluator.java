package org.hexagondiff.eval;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Window;

/** A convolution. */
final class ConvolutionEvaluator extends AffineEvaluator {
  private final Layer.Convolution convolution;
  private final Scratch scratch;
  private final Correlation forward;

  /** Made at first need. */
  private Correlation[] backward = {};

  ConvolutionEvaluator(Layer.Convolution layer, boolean exactWeights, Scratch scratch) {
    super(layer, exactWeights);
    convolution = layer;
    this.scratch = scratch;
    Window window = layer.window();
    forward =
        new Correlation(
            layer, false, Walk.forward(window.rows()), Walk.forward(window.columns()), scratch);
  }

  @Override
  public void forward(double[][] values, double[] out) {
    forward.apply(values[input], layer.bias(), false, null, out);
  }

  @Override
  public void imitate(double[][] values, Float32Run run, double[] out) {
    forward.apply(values[input], layer.bias(), false, run, out);
  }

  @Override
  public void backward(double[][] values, double[] out, double[][] gradients, double softness) {
    if (backward.length == 0) {
      List<Correlation> parts = new ArrayList<>();
      for (Walk down : Walk.backward(convolution.window().rows())) {
        for (Walk across : Walk.backward(convolution.window().columns())) {
          parts.add(new Correlation(convolution, true, down, across, scratch));
        }
      }
      backward = parts.toArray(backward);
    }
    for (Correlation part : backward) {
      part.apply(out, null, false, null, gradients[input]);
    }
  }

  /** Two convolutions: of the values, and of what each input may add to an error. */
  @Override
  public Enclosure encloseQuickly(Enclosure[] tensors, int size) {
    Enclosure in = tensors[input];
    int terms = convolution.window().filterSize();
    double share = errorShare(terms);
    double[] doubts = new double[in.size()];
    for (int i = 0; i < doubts.length; i++) {
      doubts[i] = in.errors()[i] + Roundoff.times(share, Math.abs(in.values()[i]));
    }
    double[] floors = new double[layer.bias().length];
    for (int c = 0; c < floors.length; c++) {
      floors[c] = errorFloor(share, layer.bias()[c]);
    }
    Enclosure out = new Enclosure(size);
    forward.apply(in.values(), layer.bias(), false, null, out.values());
    forward.apply(doubts, floors, true, null, out.errors());
    return widened(out, terms);
  }
}
