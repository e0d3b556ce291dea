package org.hexagondiff.onnx.catalogue;

import static org.hexagondiff.onnx.Sketch.BOOL;
import static org.hexagondiff.onnx.Sketch.INT8;
import static org.hexagondiff.onnx.Sketch.LAST;
import static org.hexagondiff.onnx.Sketch.UINT8;
import static org.hexagondiff.onnx.Sketch.codes;
import static org.hexagondiff.onnx.Sketch.index;
import static org.hexagondiff.onnx.Sketch.ints;
import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.longs;
import static org.hexagondiff.onnx.Sketch.positive;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.hexagondiff.onnx.Sketch;
import org.hexagondiff.tensor.Shapes;

/** The standard operators on seeded random shapes and attributes, in old and new opsets. */
final class RandomSketches extends Sketches {
  private static final List<String> ELEMENTWISE =
      List.of("Add", "Sub", "Mul", "Max", "Min", "Sum", "Mean");
  private static final List<String> AGGREGATES =
      List.of("Max", "Min", "Mean", "Sum", "L1", "L2", "SumSquare", "LogSumExp", "Prod");

  private final Random random = new Random(17);
  private int[] shape = {};
  private int opset;

  @Override
  void write() {
    for (int i = 0; i < RANDOM_MODELS / 6; i++) {
      shape = random.ints(random.nextInt(2, 5), 1, 4).toArray();
      shape[shape.length - 1]++;
      opset = 23 + i % 4;
      arithmetic();
      reductions();
      norms();
      layout();
      indexing();
      products();
      windows();
      quantised();
    }
  }

  private Sketch any() {
    return on(opset, shape);
  }

  /** An axis, counted from either end. */
  private int axis() {
    return random.nextInt(-shape.length, shape.length);
  }

  private int length(int axis) {
    return shape[Shapes.axis(axis, shape.length)];
  }

  /** A shape that broadcasts to the input's. */
  private int[] narrower() {
    return Arrays.stream(shape)
        .skip(random.nextInt(shape.length))
        .map(n -> random.nextBoolean() ? n : 1)
        .toArray();
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static long[] widened(int... values) {
    return Arrays.stream(values).asLongStream().toArray();
  }

  private void arithmetic() {
    for (String kind : ELEMENTWISE) {
      any().then("ReduceMean", longs(axis())).then(kind, weights(narrower())).node(kind, "x", LAST);
    }
    any()
        .then("Sigmoid")
        .then("Pow", random.nextDouble(-1, 1))
        .then("Div", positive(narrower()))
        .node("Div", "x", LAST);
    any().then("PRelu", weights(narrower()));
    on(24, shape).then("Swish", with("alpha", random.nextDouble(-2, 2)));
    any().then("Clip", random.nextDouble(-2, 1), random.nextDouble(2));
  }

  private void reductions() {
    for (String kind : AGGREGATES) {
      long[] axes =
          IntStream.range(0, shape.length)
              .filter(a -> random.nextBoolean())
              .asLongStream()
              .toArray();
      any().then("Tanh").then("Reduce" + kind, longs(axes), with("keepdims", random.nextInt(2)));
    }
    for (String kind : List.of("CumSum", "CumProd")) {
      on(26, shape)
          .then(
              kind,
              index(axis()),
              with("exclusive", random.nextInt(2)),
              with("reverse", random.nextInt(2)));
    }
    for (String kind : List.of("Softmax", "LogSoftmax", "Hardmax")) {
      on(random.nextBoolean() ? 11 : opset, shape).then(kind, with("axis", axis()));
    }
  }

  private void norms() {
    int axis = axis();
    Object tail = weights(Arrays.copyOfRange(shape, Shapes.axis(axis, shape.length), shape.length));
    Object epsilon = with("epsilon", random.nextDouble(0.01, 0.5));
    any().then("LayerNormalization", tail, tail, with("axis", axis), epsilon);
    any().then("RMSNormalization", tail, with("axis", axis), epsilon);
    any().then("LpNormalization", with("axis", axis()), with("p", random.nextInt(1, 3)));
    Object channels = positive(shape[1]);
    any().then("BatchNormalization", channels, channels, channels, channels, epsilon);
    int groups = random.nextInt(1, 4);
    int[] image = {shape[0], 2 * groups, 3, shape[1]};
    Object each = weights(image[1]);
    on(opset, image).then("InstanceNormalization", each, each, epsilon);
    on(opset, image).then("GroupNormalization", each, each, with("num_groups", groups), epsilon);
  }

  private void layout() {
    List<Integer> order = new ArrayList<>(IntStream.range(0, shape.length).boxed().toList());
    Collections.shuffle(order, random);
    any()
        .then("Transpose", list("perm", order.stream().mapToLong(a -> a).toArray()))
        .then("Flatten", with("axis", axis()));
    any().then("Tile", longs(random.longs(shape.length, 1, 3).toArray()));
    any()
        .then("Unsqueeze", longs(0))
        .then("Expand", longs(widened(Shapes.with(Shapes.filled(shape.length + 1, 1), 0, 2))));
    any().then("Tanh").then("Concat", "x", with("axis", axis()));
    any()
        .then("Split", with("num_outputs", 2), with("axis", -1))
        .also("rest")
        .node("Concat", "rest", LAST, with("axis", -1));
    any().then("Trilu", index(random.nextInt(-1, 2)), with("upper", random.nextInt(2)));
    any()
        .then(
            "Pad",
            longs(random.nextInt(2), random.nextInt(2)),
            0.5,
            longs(-1),
            with("mode", oneOf(List.of("constant", "edge", "reflect", "wrap"))));
    int step = random.nextInt(1, 3);
    any()
        .then(
            "Slice",
            longs(random.nextInt(-5, 1)),
            longs(random.nextInt(4, 9)),
            longs(axis()),
            longs(step))
        .then("Slice", longs(random.nextInt(9)), longs(-9), longs(axis()), longs(-step));
  }

  private void indexing() {
    int axis = axis();
    int length = length(axis);
    any().then("Gather", longs(random.longs(3, -length, length).toArray()), with("axis", axis));
    int[] slab = Shapes.with(shape, Shapes.axis(axis, shape.length), 1);
    Object places =
        Sketch.shaped(longs(random.longs(Shapes.size(slab), -length, length).toArray()), slab);
    any()
        .then("GatherElements", places, with("axis", axis))
        .then("Tanh")
        .node(
            "ScatterElements",
            "x",
            places,
            LAST,
            with("axis", axis),
            with("reduction", oneOf(List.of("none", "add", "mul", "max", "min"))));
    int[] where = narrower();
    any()
        .node(
            "Where",
            Sketch.shaped(ints(BOOL, random.ints(Shapes.size(where), 0, 2).toArray()), where),
            "x",
            weights(narrower()));
    int[] update = {2, 3, 2};
    on(24, update)
        .node("TensorScatter", weights(2, 5, 2), "x", longs(random.nextInt(3), random.nextInt(3)));
    on(24, update)
        .node(
            "TensorScatter",
            weights(2, 3, 4),
            "x",
            longs(random.nextInt(9), 3),
            with("axis", -1),
            with("mode", "circular"));
  }

  private void products() {
    int[] right = shape.clone();
    right[right.length - 2] = length(-1);
    right[right.length - 1] = random.nextInt(1, 4);
    any()
        .then(
            "MatMul",
            weights(Arrays.copyOfRange(right, random.nextInt(right.length - 1), right.length)));
    int n = random.nextInt(2, 4);
    Object first = with("transA", random.nextInt(2));
    Object second = with("transB", random.nextInt(2));
    Object alpha = with("alpha", random.nextGaussian());
    on(opset, n, n)
        .then(
            "Gemm",
            random.nextBoolean() ? "x" : weights(n, n),
            weights(n, 1),
            first,
            second,
            alpha,
            with("beta", random.nextGaussian()));
    on(opset, n, n, n)
        .then("Tanh")
        .then(
            "ms:FusedMatMul",
            "x",
            first,
            second,
            alpha,
            with("transBatchA", random.nextInt(2)),
            with("transBatchB", random.nextInt(2)));
    on(opset, n, n).then("ms:TransposeMatMul", weights(n, n), first, second, alpha);
    for (String equation : List.of("bij,bkj->bik", "...ij,...jk", "abc,cda->db", "ijk,ijk->")) {
      on(opset, n, n, n)
          .then("Tanh")
          .then(
              "Einsum", random.nextBoolean() ? "x" : weights(n, n, n), with("equation", equation));
    }
    on(opset, n, 4).then("Einsum", weights(4, 2), "x", with("equation", "ij,jk,il->lk"));
  }

  private void windows() {
    int axes = random.nextInt(1, 3);
    int groups = random.nextInt(1, 3);
    int[] image =
        IntStream.concat(IntStream.of(random.nextInt(1, 3), 2 * groups), random.ints(axes, 5, 8))
            .toArray();
    int[] kernel = random.ints(axes, 2, 4).toArray();
    Object strides = list("strides", random.longs(axes, 1, 4).toArray());
    Object pads = list("pads", random.longs(2L * axes, 0, 2).toArray());
    Object dilations = list("dilations", random.longs(axes, 1, 3).toArray());
    Object filters = weights(IntStream.concat(IntStream.of(2, 2), Arrays.stream(kernel)).toArray());
    on(opset, image)
        .then("Conv", filters, weights(2), with("group", groups), strides, pads, dilations);
    on(opset, image)
        .then(
            "ms:FusedConv",
            filters,
            with("group", groups),
            strides,
            pads,
            dilations,
            with("activation", "Tanh"));
    Object window = list("kernel_shape", widened(kernel));
    on(opset, image)
        .then("MaxPool", window, strides, pads, dilations, with("ceil_mode", random.nextInt(2)));
    on(opset, image)
        .then(
            "AveragePool", window, strides, pads, dilations, with("ceil_mode", random.nextInt(2)));
    on(random.nextBoolean() ? 17 : opset, image)
        .then("AveragePool", window, strides, pads, with("count_include_pad", 1));
    on(opset, image).then(oneOf(List.of("GlobalMaxPool", "GlobalAveragePool")));
  }

  private void quantised() {
    int axis = axis();
    int type = random.nextBoolean() ? INT8 : UINT8;
    Object steps = new Sketch.Weights(0.01, 0.1, length(axis));
    Object zeros = codes(type, length(axis));
    for (String domain : List.of("", "ms:")) {
      any()
          .then(domain + "QuantizeLinear", steps, zeros, with("axis", axis))
          .then(domain + "DequantizeLinear", steps, zeros, with("axis", axis));
    }
  }
}
