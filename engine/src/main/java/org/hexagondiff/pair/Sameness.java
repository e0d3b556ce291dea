package org.hexagondiff.pair;

import java.util.Arrays;
import java.util.Objects;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.LayerParts;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Rectifier;
import org.jspecify.annotations.Nullable;

/**
 * A node as a map key. Two keys are equal only if their nodes compute the same real function of the
 * same tensors. Proofs rest on this, so it has no tolerance.
 *
 * <p>Records are compared by hand, because their generated methods are slow to start.
 */
public final class Sameness {
  /** Activations this near can be twins, such as a GELU and its spelling in float16. */
  private static final double NEAR = 1e-3;

  private final Node node;
  private final LayerParts parts;
  private final int[] operands;

  Sameness(Node node) {
    this.node = node;
    parts = LayerParts.of(node.layer());
    operands = node.layer().reads();
    if (parts.commutes()) {
      Arrays.sort(operands);
    }
  }

  /** Whether two graphs are the same, node for node. */
  public static boolean holds(Graph first, Graph second) {
    boolean same =
        first.output() == second.output() && first.nodes().size() == second.nodes().size();
    for (int t = 0; same && t < first.nodes().size(); t++) {
      same = new Sameness(first.nodes().get(t)).equals(new Sameness(second.nodes().get(t)));
    }
    return same;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Sameness that
        && node.derivation().equals(that.node.derivation())
        && Arrays.equals(operands, that.operands)
        && sameShape(node.layer(), that.node.layer())
        && sameActivation(parts.activation(), that.parts.activation())
        && parts.numbers().equals(that.parts.numbers())
        && Arrays.equals(parts.bias(), that.parts.bias());
  }

  @Override
  public int hashCode() {
    int hash = 31 * Arrays.hashCode(operands) + node.layer().size();
    for (int[] part : parts.wiring()) {
      hash = 31 * hash + (part.length > 0 ? part[0] : 0);
    }
    return 31 * hash + parts.numbers().hashCode();
  }

  /**
   * Whether two layers differ at most in the tensors they read, their weights, their biases, and
   * the last digits of their activations' constants.
   */
  static boolean sameShape(Layer first, Layer second) {
    return first.size() == second.size() && sameKind(first, second);
  }

  /** The same, but the layers may have other numbers of neurons where their wiring allows it. */
  static boolean sameKind(Layer first, Layer second) {
    LayerParts a = LayerParts.of(first);
    LayerParts b = LayerParts.of(second);
    Activation f = a.activation();
    Activation g = b.activation();
    return first.getClass() == second.getClass()
        && Arrays.deepEquals(a.wiring(), b.wiring())
        && (sameActivation(f, g) || (f != null && g != null && f.distanceTo(g) < NEAR));
  }

  static boolean sameActivation(@Nullable Activation first, @Nullable Activation second) {
    if (first instanceof Rectifier a && second instanceof Rectifier b) {
      return a.leak() == b.leak();
    }
    return Objects.equals(first, second);
  }
}
