package org.hexagondiff.onnx.catalogue;

import static org.hexagondiff.onnx.Sketch.index;
import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.longs;
import static org.hexagondiff.onnx.Sketch.shaped;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.hexagondiff.onnx.Sketch;
import org.hexagondiff.onnx.Wire;
import org.jspecify.annotations.Nullable;

/** Three blocks of attention on a class token and six others, pruned as PyTorch code does it. */
public final class TinyTransformer {
  /** All have the same weights. */
  public enum Method {
    NONE,
    TOP_K,
    TOP_K_TWICE,
    EVIT,
    EVIT_TWICE,
    POMT,
    POMT_TWICE,
    TOME,
    TOME_TWICE
  }

  private static final int TOKENS = 7;
  private static final int WIDTH = 2;
  private static final Sketch.Setting ALONG = with("axis", 1);
  private static final Sketch.Setting DROPPING = with("keepdims", 0);

  private final Sketch sketch;
  private String x = "x";
  private int tokens = TOKENS;
  private String attention = "";
  private String keys = "";

  /** How many tokens each has absorbed, once some are merged. */
  private @Nullable String sizes;

  private TinyTransformer(Sketch sketch) {
    this.sketch = sketch;
  }

  public static int[] shape() {
    return new int[] {1, TOKENS, WIDTH};
  }

  public static Sketch write(Sketch sketch, Method method) {
    TinyTransformer model = new TinyTransformer(sketch);
    model.x = model.add("Tanh", "x");
    for (int block = 0; block < 3; block++) {
      model.attend();
      if (block == 0 || (block == 1 && method.name().endsWith("TWICE"))) {
        switch (method) {
          case NONE -> {}
          case TOP_K, TOP_K_TWICE -> model.topK(false);
          case EVIT, EVIT_TWICE -> model.topK(true);
          case POMT, POMT_TWICE -> model.pomt();
          case TOME, TOME_TWICE -> model.tome();
        }
      }
    }
    model.add("Gather", model.x, index(0), ALONG);
    return sketch;
  }

  private void attend() {
    String queries = add("MatMul", x, weights(WIDTH, WIDTH));
    keys = add("MatMul", x, weights(WIDTH, WIDTH));
    String scores = add("MatMul", queries, flipped(keys));
    if (sizes != null) {
      scores = add("Add", scores, flipped(add("Log", sizes)));
    }
    attention = add("Softmax", scores);
    x = add("Add", x, add("MatMul", attention, add("MatMul", x, weights(WIDTH, WIDTH))));
  }

  private void topK(boolean fuse) {
    int others = tokens - 1;
    int kept = others - 2;
    String scores = slice(add("Gather", attention, index(0), ALONG), 1, tokens, 1);
    String best = indices(scores, kept);
    String rest = slice(x, 1, tokens, 1);
    String chosen = add("Concat", slice(x, 0, 1, 1), rows(rest, best), ALONG);
    tokens = 1 + kept;
    if (fuse) {
      // The complement: zero the kept among all indices, sort, and take the end.
      Wire.Tensor all = shaped(longs(LongStream.range(0, others).toArray()), 1, others);
      String zeroed =
          add("ScatterElements", all, best, shaped(longs(new long[kept]), 1, kept), ALONG);
      String sorted = add("TopK", zeroed, longs(others), with("largest", 0));
      sketch.also(sorted + "i");
      String worst = slice(sorted, kept, others, 1);
      String shares = add("Unsqueeze", add("GatherElements", scores, worst, ALONG), longs(2));
      String extra = add("ReduceSum", add("Mul", rows(rest, worst), shares), longs(1));
      chosen = add("Concat", chosen, extra, ALONG);
      tokens++;
    }
    x = chosen;
  }

  private void pomt() {
    String scores = slice(add("ReduceSum", attention, longs(1), DROPPING), 1, tokens, 1);
    scores = add("Div", scores, add("ReduceMax", scores, DROPPING));
    String order = add("Add", indices(scores, tokens - 1), index(1));
    String kept = rows(x, slice(order, 0, tokens - 3, 1));
    String mean = add("ReduceMean", rows(x, slice(order, tokens - 3, tokens, 1)), list("axes", 1));
    x = add("Concat", slice(x, 0, 1, 1), kept, mean, ALONG);
    tokens--;
  }

  /** The class token is the first source, and a mask keeps it from being merged. */
  private void tome() {
    int sources = (tokens + 1) / 2;
    int merged = tokens == TOKENS ? 2 : 1;
    float[] mask = new float[sources];
    mask[0] = Float.NEGATIVE_INFINITY;
    String likeness = add("MatMul", slice(keys, 0, tokens, 2), flipped(slice(keys, 1, tokens, 2)));
    likeness = add("Add", likeness, shaped(Sketch.floats(mask), sources, 1));
    String order = indices(add("ReduceMax", likeness, list("axes", 2), DROPPING), sources);
    String moving = slice(order, 0, merged, 1);
    String staying =
        add("TopK", slice(order, merged, sources, 1), longs(sources - merged), with("largest", 0));
    sketch.also(staying + "i");
    String targets =
        add("GatherElements", add("ArgMax", likeness, with("axis", 2), DROPPING), moving, ALONG);
    Wire.Tensor.Builder ones =
        Sketch.floats().toBuilder().addAllFloats(Collections.nCopies(tokens, 1f));
    String before = sizes != null ? sizes : add("Identity", shaped(ones.build(), 1, tokens, 1));
    List<String> sums = new ArrayList<>();
    for (String part : List.of(add("Mul", x, before), before)) {
      int width = sums.isEmpty() ? WIDTH : 1;
      String even = slice(part, 0, tokens, 2);
      String moved = add("GatherElements", even, expanded(moving, width), ALONG);
      String odd =
          add(
              "ScatterElements",
              slice(part, 1, tokens, 2),
              expanded(targets, width),
              moved,
              ALONG,
              with("reduction", "add"));
      sums.add(
          add("Concat", add("GatherElements", even, expanded(staying, width), ALONG), odd, ALONG));
    }
    sizes = sums.get(1);
    x = add("Div", sums.get(0), sums.get(1));
    tokens -= merged;
  }

  private String indices(String scores, int count) {
    String name = add("TopK", scores, longs(count)) + "i";
    sketch.also(name);
    return name;
  }

  private String rows(String data, String indices) {
    return add("GatherElements", data, expanded(indices, WIDTH), ALONG);
  }

  private String expanded(String indices, int width) {
    return add("Expand", add("Unsqueeze", indices, longs(2)), longs(1, 1, width));
  }

  private String slice(String data, int from, int to, int step) {
    return add("Slice", data, longs(from), longs(to), longs(1), longs(step));
  }

  private String flipped(String data) {
    return add("Transpose", data, list("perm", 0, 2, 1));
  }

  private String add(String kind, Object... arguments) {
    sketch.node(kind, arguments);
    return "t" + (sketch.graph.getNodeCount() - 1);
  }
}
