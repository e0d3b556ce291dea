package org.hexagondiff.diff;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.model.Opaque;
import org.jspecify.annotations.Nullable;

/**
 * A node of a {@link NormalForm}. It reads its operands as {@link Row}s: sums of earlier steps'
 * neurons, into which all moving, scaling and shifting is folded.
 */
final class Step {
  enum Kind {
    INPUT,
    /** A dense layer or a convolution, without its bias. */
    LINEAR,
    /** A sum that is kept whole: a mean, a pool, or a residual sum with several readers. */
    SUM,
    FUNCTION,
    PRODUCT,
    SOFTMAX,
    QUANTIZE,
    HALF,
    OPAQUE,
    OUTPUT
  }

  final NormalForm form;
  final Kind kind;
  final String name;
  final int tensor;
  final Layer layer;
  final int[] operands;

  /** Its place among the steps. */
  final int index;

  final List<Step> sources = new ArrayList<>();
  final List<Step> readers = new ArrayList<>();

  /** Set for a linear step. */
  @Nullable Weights weights;

  @Nullable Step partner;

  /** Whether each of its neurons has a partner. */
  boolean aligned;

  /** For a step of the second model, each neuron's partner; null if that is in the same place. */
  int @Nullable [] order;

  Step(NormalForm form, Kind kind, String name, int tensor, int[] operands) {
    this.form = form;
    this.kind = kind;
    this.name = name;
    this.tensor = tensor;
    this.operands = operands;
    layer = form.layer(tensor);
    index = form.steps.size();
  }

  static Kind kindOf(Layer layer) {
    if (layer instanceof Layer.Nonlinear function) {
      return function.activation() instanceof Opaque ? Kind.OPAQUE : Kind.FUNCTION;
    } else if (layer instanceof Layer.Product) {
      return Kind.PRODUCT;
    } else if (layer instanceof Layer.Softmax) {
      return Kind.SOFTMAX;
    } else if (layer instanceof Layer.Quantize) {
      return Kind.QUANTIZE;
    } else if (layer instanceof Layer.Half) {
      return Kind.HALF;
    } else if (layer instanceof Layer.Input) {
      return Kind.INPUT;
    }
    boolean mixes =
        layer instanceof Layer.Dense
            || (layer instanceof Layer.Convolution && !NormalForm.isElementwise(layer));
    return mixes ? Kind.LINEAR : Kind.SUM;
  }

  static @Nullable Opaque opaque(Layer layer) {
    return layer instanceof Layer.Nonlinear function && function.activation() instanceof Opaque op
        ? op
        : null;
  }

  int size() {
    return layer.size();
  }

  /** Whether neuron j depends on row j alone, so that the neurons may come in any order. */
  boolean isPointwise() {
    return switch (kind) {
      case SUM, FUNCTION, QUANTIZE, HALF -> true;
      case PRODUCT -> ((Layer.Product) layer).inner() == 1;
      case INPUT, LINEAR, SOFTMAX, OPAQUE, OUTPUT -> false;
    };
  }

  int rows(int operand) {
    if (weights != null && weights.inside != null) {
      return weights.inside.length;
    }
    return isPointwise() ? size() : form.layer(operands[operand]).size();
  }

  /** The operand's neuron that is read in a row. A product of vectors reads each many times. */
  int neuron(int operand, int row) {
    if (kind == Kind.PRODUCT && layer instanceof Layer.Product p && p.inner() == 1) {
      return operand == 0
          ? row / p.columns()
          : row / (p.rows() * p.columns()) * p.columns() + row % p.columns();
    }
    return weights == null || weights.inside == null ? row : weights.inside[row];
  }

  /** How many rows in a run differ only in reading the next neuron of each source. */
  int run(int operand) {
    boolean skips = kind == Kind.PRODUCT || (weights != null && weights.inside != null);
    return skips ? 1 : form.run(operands[operand], kind == Kind.SUM);
  }

  /** A number for a neuron that its partner has too. */
  long label(int neuron) {
    long step = form.isFirst ? index : partner == null ? -1 - index : partner.index;
    return step << Integer.SIZE | (order == null ? neuron : order[neuron]);
  }

  /** What a person calls its operator. */
  String title() {
    return layer.title();
  }
}
