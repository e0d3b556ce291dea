package org.hexagondiff.bound.op;

import java.util.ArrayList;
import java.util.List;
import org.eclipse.collections.api.list.primitive.MutableDoubleList;
import org.eclipse.collections.api.list.primitive.MutableIntList;
import org.eclipse.collections.api.map.primitive.IntDoubleMap;
import org.eclipse.collections.api.map.primitive.MutableIntDoubleMap;
import org.eclipse.collections.impl.list.mutable.primitive.DoubleArrayList;
import org.eclipse.collections.impl.list.mutable.primitive.IntArrayList;
import org.eclipse.collections.impl.map.mutable.primitive.IntDoubleHashMap;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.activation.elementary.Power;
import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.graph.Field;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Terms;
import org.hexagondiff.runtime.RuntimeModel;
import org.jspecify.annotations.Nullable;

/**
 * A float32 runtime's error in the root of a variance that it takes as {@code E[x^2] - E[x]^2},
 * which cancels where the mean is large. Runtimes also fuse a normalisation that is spelled out, so
 * this goes by the layers: a root, of sums of squares, of a tensor less something linear in it.
 */
final class MomentNoise {
  private final Power root;
  private final int variance;
  private final Layer.Sum centring;

  /** For each variance, the centred neurons and the weights of their squares. */
  private final MutableIntList starts = IntArrayList.newListWith(0);

  private final MutableIntList neurons = new IntArrayList();
  private final MutableDoubleList weights = new DoubleArrayList();

  private MomentNoise(Power root, int variance, Layer.Sum centring) {
    this.root = root;
    this.variance = variance;
    this.centring = centring;
  }

  /** Null unless an activation is such a root. */
  static @Nullable MomentNoise of(Layout layout, int tensor) {
    Layer.Nonlinear layer = (Layer.Nonlinear) layout.pair.layer(tensor);
    if (!(layout.runtime(tensor) == RuntimeModel.FLOAT32
        && layer.activation() instanceof Power root
        && root.isSquareRoot())) {
      return null;
    }
    Graph graph = new Graph(layout.pair.nodes(), tensor, tensor);
    List<Layer.Affine> averaging = new ArrayList<>();
    List<Layer.Affine> moving = new ArrayList<>();
    if (!(graph.layer(origin(graph, layer.input(), averaging)) instanceof Layer.Nonlinear squares
        && squares.activation().equals(Activations.SQUARE)
        && graph.layer(origin(graph, squares.input(), moving)) instanceof Layer.Sum centring
        && origin(graph, centring.left(), new ArrayList<>())
            == origin(graph, centring.right(), new ArrayList<>()))) {
      return null;
    }
    MomentNoise noise = new MomentNoise(root, layer.input(), centring);
    for (int j = 0; j < layer.size(); j++) {
      IntDoubleMap terms = IntDoubleHashMap.newWithKeysValues(j, 1);
      for (Layer.Affine step : averaging) {
        terms = through(step, terms, false);
      }
      for (Layer.Affine step : moving) {
        terms = through(step, terms, true);
      }
      for (int neuron : terms.keySet().toSortedArray()) {
        noise.neurons.add(neuron);
        noise.weights.add(terms.get(neuron));
      }
      noise.starts.add(noise.neurons.size());
    }
    return noise;
  }

  /** Goes back through roundings to float16, and through scalings and averages, which it lists. */
  private static int origin(Graph graph, int from, List<Layer.Affine> steps) {
    int tensor = from;
    while (true) {
      Layer layer = graph.layer(tensor);
      if (layer instanceof Layer.Affine affine && (!affine.mixes() || isScaling(affine.field()))) {
        steps.add(affine);
      } else if (!(layer instanceof Layer.Half)) {
        return tensor;
      }
      tensor = layer.inputs()[0];
    }
  }

  private static boolean isScaling(Field field) {
    return field.shape == Field.Shape.WINDOW && field.window().filterSize() == 1;
  }

  /** The weights on what a step reads. Before the square, they are those of the terms' squares. */
  private static IntDoubleMap through(Layer.Affine step, IntDoubleMap terms, boolean squared) {
    MutableIntDoubleMap read = new IntDoubleHashMap();
    Terms row = new Terms();
    terms.forEachKeyValue(
        (neuron, weight) -> {
          int count = row.of(step, neuron);
          for (int k = 0; k < count; k++) {
            double own = Math.abs(row.weights[k]);
            read.addToValue(row.columns[k], weight * (squared ? count * own * own : own));
          }
        });
    return read;
  }

  /** The error in one root. It is infinite where the runtime's variance may be negative. */
  double at(Range[] ranges, int neuron) {
    Range left = ranges[centring.left()];
    Range right = ranges[centring.right()];
    double moments = 0;
    for (int k = starts.get(neuron); k < starts.get(neuron + 1); k++) {
      double size = left.magnitude(neurons.get(k)) + right.magnitude(neurons.get(k));
      moments += weights.get(k) * size * size;
    }
    // One allowance covers both moments to first order, and the other all the rest.
    double error =
        2 * RuntimeModel.FLOAT32.sum(starts.get(neuron + 1) - starts.get(neuron), 0).at(moments);
    return root.changeOfRoot(ranges[variance].lower[neuron], error);
  }
}
