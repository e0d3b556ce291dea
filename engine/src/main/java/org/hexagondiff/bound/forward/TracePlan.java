package org.hexagondiff.bound.forward;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.eclipse.collections.api.list.primitive.MutableIntList;
import org.eclipse.collections.impl.list.mutable.primitive.IntArrayList;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Window;
import org.hexagondiff.pair.Pair;
import org.jspecify.annotations.Nullable;

/**
 * The order in which a {@link Trace} takes a pair's tensors, and where it keeps them. Immutable.
 */
public final class TracePlan {
  /** What a store holds for each neuron, beside its coefficients. */
  private static final int NEURON_BYTES = 6 * Double.BYTES + Integer.BYTES;

  /** The pair, followed by the tensor {@link #difference}. */
  final Pair pair;

  /** The second output less the first. */
  public final int difference;

  final Slots[] slots;
  final int[][] inputs;

  /** For each sum that is one, its maxima. */
  final @Nullable Maxima[] maxima;

  /** The differences behind those, whose remainders count from the forms that they read. */
  final boolean[] inheritsNothing;

  /** One network and then the other, so that few tensors are held at once. */
  final int[] order;

  final int[] store;

  /** The tensor after which each leaves its store, or 0 if it stays. */
  final int[] lastReader;

  /** The size of the largest tensor in each store. */
  final MutableIntList longest = new IntArrayList();

  private TracePlan(Pair networks) {
    List<Node> nodes = new ArrayList<>();
    for (Node node : networks.nodes()) {
      nodes.add(new Node("", withoutFalseChannels(node.layer()), node.derivation()));
    }
    int size = networks.layer(networks.first().output()).size();
    double[] minus = {-1};
    nodes.add(new Node("", diagonal(networks.first().output(), size, minus, new double[1])));
    nodes.add(new Node("", new Layer.Sum(nodes.size() - 1, networks.second().output(), size)));
    pair = new Pair(nodes, List.of(), networks.first(), networks.second());
    difference = nodes.size() - 1;
    slots = slots(Grouping.of(pair));
    inputs = new int[nodes.size()][];
    Arrays.setAll(inputs, tensor -> pair.layer(tensor).inputs());
    maxima = new Maxima[inputs.length];
    inheritsNothing = new boolean[inputs.length];
    findMaxima();
    order = order();
    store = new int[order.length];
    lastReader = new int[order.length];
    assignStores();
  }

  /** A scaling of many short rows, such as boxes, would put a whole column into each cell. */
  private static Layer withoutFalseChannels(Layer layer) {
    if (layer instanceof Layer.Convolution scaling) {
      Window window = scaling.window();
      int channels = window.outputChannels();
      Window.Axis rows = Window.Axis.pointwise(window.rows().input());
      Window.Axis columns = Window.Axis.pointwise(window.columns().input());
      if (channels > window.outputPositions()
          && window.groups() == channels
          && window.equals(new Window(channels, channels, channels, rows, columns))) {
        return diagonal(scaling.input(), layer.size(), scaling.weights(), scaling.bias());
      }
    }
    return layer;
  }

  /** Scales and shifts each of some equal runs of neurons. */
  private static Layer diagonal(int input, int size, double[] scales, double[] shifts) {
    int run = size / scales.length;
    int[] starts = new int[size + 1];
    double[] weights = new double[size];
    double[] bias = new double[size];
    for (int j = 0; j < size; j++) {
      starts[j + 1] = j + 1;
      weights[j] = scales[j / run];
      bias[j] = shifts[j / run];
    }
    return new Layer.Sparse(input, starts, Arrays.copyOf(starts, size), weights, bias);
  }

  /**
   * Null unless all layers are piecewise linear, but for curves and softmaxes that no dense layer
   * or convolution follows. Their gaps are mere intervals here, which such a layer would magnify.
   */
  public static @Nullable TracePlan of(Pair pair) {
    boolean[] curved = new boolean[pair.nodes().size()];
    for (int tensor = 0; tensor < curved.length; tensor++) {
      Layer layer = pair.layer(tensor);
      for (int input : layer.inputs()) {
        curved[tensor] |= curved[input];
      }
      boolean mixes =
          layer instanceof Layer.Affine affine && affine.mixes() && layer.terms() > layer.size();
      boolean linear =
          tensor == 0
              || layer instanceof Layer.Sum
              || (layer instanceof Layer.Affine && !(curved[tensor] && mixes))
              || (layer instanceof Layer.Nonlinear f && f.activation() instanceof Rectifier);
      if (pair.nodes().get(tensor).ceiling().isSet() || !(linear || isCurve(layer))) {
        return null;
      }
      curved[tensor] |= !linear;
    }
    return new TracePlan(pair);
  }

  private static boolean isCurve(Layer layer) {
    return layer instanceof Layer.Softmax
        || (layer instanceof Layer.Nonlinear f
            && Double.isNaN(f.activation().jumpWithin(-Double.MAX_VALUE, Double.MAX_VALUE)));
  }

  /** The memory of one trace, beside its coefficients. */
  public long bytes() {
    return NEURON_BYTES * longest.sum();
  }

  /** Tensors with equal cells share one object. */
  private static Slots[] slots(Cells[] cells) {
    Slots[] slots = new Slots[cells.length];
    for (int tensor = 0; tensor < cells.length; tensor++) {
      int same = 0;
      while (!Arrays.equals(cells[same].of, cells[tensor].of)) {
        same++;
      }
      slots[tensor] = same < tensor ? slots[same] : new Slots(cells[tensor]);
    }
    return slots;
  }

  private int[] order() {
    boolean[] inFirst = new boolean[inputs.length];
    inFirst[pair.first().output()] = true;
    for (int tensor = inputs.length - 1; tensor > 0; tensor--) {
      for (int input : inputs[tensor]) {
        inFirst[input] |= inFirst[tensor];
      }
    }
    MutableIntList tensors = new IntArrayList();
    for (boolean first : new boolean[] {true, false}) {
      for (int tensor = 0; tensor < inputs.length; tensor++) {
        if (inFirst[tensor] == first) {
          tensors.add(tensor);
        }
      }
    }
    return tensors.toArray();
  }

  private void findMaxima() {
    int[] readers = uses();
    for (int tensor = 0; tensor < inputs.length; tensor++) {
      if (pair.layer(tensor) instanceof Layer.Sum sum) {
        Maxima found = Maxima.of(pair, sum, readers);
        maxima[tensor] = found;
        if (found != null) {
          inheritsNothing[found.differences] = true;
          inputs[tensor] = new int[] {sum.left(), sum.right(), found.source};
        }
      }
    }
  }

  /** How often each tensor is read. The networks' ends are read once more, at the very last. */
  private int[] uses() {
    int[] uses = new int[inputs.length];
    for (int[] read : inputs) {
      Schedule.count(read, uses);
    }
    for (Pair.Ends ends : List.of(pair.first(), pair.second())) {
      Schedule.count(new int[] {ends.output(), ends.logits()}, uses);
    }
    return uses;
  }

  private void assignStores() {
    int[] uses = uses();
    MutableIntList free = new IntArrayList();
    for (int tensor : order) {
      if (free.isEmpty()) {
        free.add(longest.size());
        longest.add(0);
      }
      int size = pair.layer(tensor).size();
      int best = free.get(0);
      for (int k = 1; k < free.size(); k++) {
        boolean nearer =
            Math.abs(longest.get(free.get(k)) - size) < Math.abs(longest.get(best) - size);
        best = nearer ? free.get(k) : best;
      }
      free.remove(best);
      store[tensor] = best;
      longest.set(best, Math.max(longest.get(best), size));
      for (int input : inputs[tensor]) {
        if (--uses[input] == 0) {
          free.add(store[input]);
          lastReader[input] = tensor;
        }
      }
    }
  }
}
