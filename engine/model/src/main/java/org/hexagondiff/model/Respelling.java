package org.hexagondiff.model;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * A second reading of a model, in which its spelt-out activations stay as their nodes. A copy that
 * rounds to float16 between those nodes has no single activation, and only pairs with this reading.
 */
public final class Respelling {
  private final Set<String> activations;
  private final Supplier<Model> reader;
  private @Nullable Model spelt;

  public Respelling(Set<String> activations, Supplier<Model> reader) {
    this.activations = activations;
    this.reader = reader;
  }

  /**
   * Returns the readings of two models that are the most alike. Each is the same function as given.
   */
  public static List<Model> alike(Model first, Model second) {
    Set<String> names = new HashSet<>();
    for (Model model : List.of(first, second)) {
      if (model.respelling() != null) {
        names.addAll(model.respelling().activations);
      }
    }
    long given = names.isEmpty() ? 0 : mismatch(first, second, names);
    // Behind quantisers the noise outweighs what pairing gains, and a whole activation is tighter.
    if (given > 0 && !first.graph().quantises() && !second.graph().quantises()) {
      Model one = speltOut(first);
      Model other = speltOut(second);
      if (mismatch(one, other, names) < given && multiplies(one) && multiplies(other)) {
        return List.of(one, other);
      }
    }
    return List.of(first, second);
  }

  private static Model speltOut(Model model) {
    return model.respelling() == null ? model : model.respelling().read(model);
  }

  private synchronized Model read(Model whole) {
    if (spelt == null) {
      try {
        spelt = reader.get();
      } catch (Refusal tooLarge) {
        spelt = whole;
      }
    }
    return spelt;
  }

  private static long mismatch(Model first, Model second, Set<String> activations) {
    return activations.stream()
        .mapToLong(name -> Math.abs(layers(first, name) - layers(second, name)))
        .sum();
  }

  private static long layers(Model model, String activation) {
    return model.graph().nodes().stream()
        .filter(
            node ->
                node.layer() instanceof Layer.Nonlinear layer
                    && layer.activation().name().equals(activation))
        .count();
  }

  private static boolean multiplies(Model model) {
    return model.graph().nodes().stream().anyMatch(node -> node.layer() instanceof Layer.Product);
  }
}
