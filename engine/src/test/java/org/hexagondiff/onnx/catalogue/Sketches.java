package org.hexagondiff.onnx.catalogue;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.hexagondiff.onnx.Sketch;

/** Valid models that between them use every operator, attribute and change of opset. */
public abstract class Sketches {
  /** Raise this property for more models with random shapes and attributes. */
  static final int RANDOM_MODELS = Integer.getInteger("hexagondiff.test.models", 24);

  private final List<Sketch> written = new ArrayList<>();

  public static List<Sketch> all() {
    List<Sketches> families = new ArrayList<>();
    families.add(new LinearSketches());
    families.add(new ArithmeticSketches());
    families.add(new ReductionSketches());
    families.add(new ActivationSketches());
    families.add(new LayoutSketches());
    families.add(new ConstantSketches());
    families.add(new QuantisedSketches());
    families.add(new FusedSketches());
    families.add(new ResamplingSketches());
    families.add(new IntegerSketches());
    families.add(new RecurrentSketches());
    families.add(new ProductSketches());
    families.add(new ChoiceSketches());
    families.add(new RoundingSketches());
    families.add(new SubgraphSketches());
    families.add(new TokenSketches());
    families.add(new AttentionSketches());
    families.add(new LearnedSketches());
    families.add(new RandomSketches());
    families.add(new DefaultSketches());
    List<Sketch> all = new ArrayList<>();
    for (Sketches family : families) {
      family.write();
      all.addAll(family.written);
    }
    return all;
  }

  /** One model for each sequence of operators and names of attributes. */
  public static List<Sketch> distinct() {
    Set<String> seen = new HashSet<>();
    return all().stream().filter(sketch -> seen.add(sketch.toString())).toList();
  }

  /**
   * Those of them that load on constants, where indices that repeat or nearly tie are refused. A
   * loop reads the input by its name.
   */
  public static List<Sketch> foldable() {
    return distinct().stream()
        .filter(sketch -> !sketch.toString().matches(".* (TopK|ArgMax|ArgMin)\\S* .*"))
        .filter(sketch -> !sketch.toString().contains(" Loop"))
        .toList();
  }

  /** Writes one family's models, each begun by {@link #on}. */
  abstract void write();

  final Sketch on(int opset, int... shape) {
    Sketch sketch = new Sketch(opset, shape);
    written.add(sketch);
    return sketch;
  }
}
