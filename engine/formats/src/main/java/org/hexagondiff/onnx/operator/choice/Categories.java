package org.hexagondiff.onnx.operator.choice;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Hull;
import org.hexagondiff.lowering.Reals;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.StepFunctions;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** Operators that turn a category into numbers. It is a constant, or a computed integer. */
enum Categories implements OnnxOperator {
  ONE_HOT,
  ONE_HOT_ENCODER,
  LABEL_ENCODER;

  @Override
  public Value lower(NodeCall call) {
    Reals reals = new Reals(call);
    return switch (this) {
      case ONE_HOT -> oneHot(call, reals);
      case ONE_HOT_ENCODER -> encoded(call, reals);
      case LABEL_ENCODER -> relabelled(call);
    };
  }

  @Override
  public @Nullable String objection(Set<Integer> varying) {
    if (this == LABEL_ENCODER) {
      return varying.isEmpty() ? null : "of a computed tensor";
    }
    return Set.of(0).containsAll(varying) ? null : "with a computed depth or values";
  }

  @Override
  public boolean isForConstants() {
    return this == LABEL_ENCODER;
  }

  private static Value oneHot(NodeCall call, Reals reals) {
    Value indices = integers(call, reals);
    if (call.value(0) instanceof Constant known
        && Arrays.stream(known.values()).anyMatch(index -> index != Math.rint(index))) {
      throw Attributes.disputed("an index that is no whole number");
    }
    int depth = Shapes.dimension((long) call.scalar(1));
    Constant values = call.exact(2);
    if (values.size() != 2 || depth < 1) {
      throw new Refusal("it needs a positive depth and two values");
    }
    Value hits = hits(reals, indices, reals.counting(0, depth));
    if (!(Hull.of(call.graph, indices).least() >= 0)) {
      if (call.opset < 11) {
        throw Attributes.disputed("a negative index before opset 11");
      }
      hits = reals.plus(hits, hits(reals, indices, reals.counting(-depth, depth)));
    }
    int last = indices.rank();
    int axis = Shapes.axis(call.attributes.integer("axis", -1), last + 1);
    int[] order = new int[last + 1];
    Arrays.setAll(order, a -> a == axis ? last : a < axis ? a : a - 1);
    hits = call.transposed(hits, order);
    if (hits instanceof Constant known) {
      int[] sources = call.budget.ints(known.size(), j -> (int) known.at(j));
      return values.selected(call.budget, known.shape(), sources);
    }
    Value chosen = reals.where(hits, Constant.scalar(values.at(1)), Constant.scalar(values.at(0)));
    return reals.exactly(values.type(), chosen);
  }

  private static Value encoded(NodeCall call, Reals reals) {
    Constant categories = listed(call, "cats");
    Value x = integers(call, reals);
    if (!call.attributes.flag("zeros", true) && !isAmong(call, x, categories)) {
      throw new Refusal("its input may be none of its categories, at which a runtime stops");
    }
    places(categories);
    return reals.exactly(ElementType.FLOAT32, hits(reals, x, categories));
  }

  private static boolean isAmong(NodeCall call, Value x, Constant categories) {
    if (x instanceof Constant known) {
      return Arrays.stream(known.values()).allMatch(places(categories)::containsKey);
    }
    Hull hull = Hull.of(call.graph, x);
    return Arrays.stream(categories.values())
            .filter(category -> category >= hull.least() && category <= hull.greatest())
            .count()
        > hull.greatest() - hull.least();
  }

  private static Value relabelled(NodeCall call) {
    Constant x = call.exact(0);
    Constant keys = listed(call, "keys");
    Constant labels = listed(call, "values");
    Value.requireOneType(x, keys);
    if (keys.size() != labels.size()) {
      throw Shapes.mismatch(keys.shape(), labels.shape());
    }
    // Only the default of the labels' own type counts.
    List.of("default_string", "default_int64", "default_float")
        .forEach(call.attributes::irrelevant);
    Map<Double, Integer> places = places(keys);
    double[] values = call.budget.doubles(x.size());
    for (int j = 0; j < values.length; j++) {
      Integer place = places.get(x.at(j) + 0.0);
      if (!x.type().holds(x.at(j))) {
        throw new Refusal("the category " + x.at(j) + " is too large");
      }
      values[j] = place == null ? otherwise(call.attributes, labels.type()) : labels.at(place);
    }
    return new Constant(labels.type(), x.shape(), values);
  }

  private static double otherwise(Attributes attributes, ElementType type) {
    if (type.isFloating()) {
      return attributes.number("default_float", 0);
    }
    return attributes.has("default_int64") ? attributes.get("default_int64", Long.class) : -1;
  }

  /** The first input's numbers, cut to integers as a runtime does. */
  private static Value integers(NodeCall call, Reals reals) {
    Value x = call.value(0);
    if (x instanceof Constant constant) {
      return reals.of(StepFunctions.cast(reals.budget, constant, ElementType.INT64, false));
    }
    if (x.type().isFloating()) {
      throw new Refusal("its categories are real numbers that vary: hold that input constant");
    }
    return reals.of(x);
  }

  /** Along a new last axis, whether each integer is that category. */
  private static Value hits(Reals reals, Value x, Constant categories) {
    int[] shape = Arrays.copyOf(x.shape(), x.rank() + 1);
    shape[x.rank()] = 1;
    if (!(x instanceof Constant known)) {
      return reals.same(x.reshaped(shape), reals.of(categories));
    }
    int count = categories.size();
    shape[x.rank()] = count;
    double[] hits =
        reals.budget.doubles(
            Shapes.size(shape), j -> known.at(j / count) == categories.at(j % count) ? 1 : 0);
    return new Constant(ElementType.FLOAT64, shape, hits).drifting(known.drift());
  }

  private static Map<Double, Integer> places(Constant categories) {
    Map<Double, Integer> places = new HashMap<>();
    for (int k = 0; k < categories.size(); k++) {
      if (places.put(categories.at(k) + 0.0, k) != null) {
        throw Attributes.disputed("a category that is listed twice");
      }
    }
    return places;
  }

  /** The attribute that lists floats or else integers under this name. */
  private static Constant listed(NodeCall call, String name) {
    if (call.attributes.has(name + "_strings") || call.attributes.has(name + "_tensor")) {
      throw new Refusal("its " + name + " must be a list of numbers, not strings or a tensor");
    }
    boolean floats = call.attributes.has(name + "_floats");
    return floats
        ? call.attributes.floats(name + "_floats")
        : call.attributes.longs(name + "_int64s");
  }
}
