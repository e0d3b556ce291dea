package org.hexagondiff.onnx.operator.resampling;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.hexagondiff.graph.SparseRows;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.operator.resampling.Interpolation.Taps;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** Resize, and Upsample, which it replaced. Each axis that changes is one sparse layer. */
final class Resize implements OnnxOperator {
  @Override
  public @Nullable String objection(Set<Integer> varying) {
    return Set.of(0).containsAll(varying) ? null : "to a computed size";
  }

  @Override
  public Value lower(NodeCall call) {
    Attributes attributes = call.attributes;
    boolean modern = call.opset >= 11;
    String mode = attributes.text("mode", "nearest");
    if (!List.of("nearest", "linear", "cubic").contains(mode)
        || (mode.equals("cubic") && !modern)) {
      throw Attributes.unsupported("mode", mode);
    }
    String rounding = modern ? attributes.text("nearest_mode", "round_prefer_floor") : "";
    Interpolation filter =
        new Interpolation(
            mode.equals("cubic"),
            (float) attributes.number("cubic_coeff_a", -0.75f),
            attributes.flag("antialias", false),
            attributes.flag("exclude_outside", false));
    double outside = attributes.number("extrapolation_value", 0);

    Value x = call.value(0);
    ResizeAxis[] axes = ResizeAxes.read(call, x.shape());
    for (int a = 0; a < axes.length; a++) {
      ResizeAxis axis = axes[a];
      if (axis.isIdle()) {
        continue;
      }
      if (mode.equals("nearest") && !axis.mapping().equals(ResizeAxis.CROP)) {
        int[] visited = call.budget.ints(axis.output());
        Arrays.setAll(visited, i -> axis.nearest(i, rounding));
        x = call.rearranged(x, new Indexing(call.budget, x.shape()).visit(a, visited));
        continue;
      }
      Shapes.size(Shapes.with(x.shape(), a, axis.output()));
      Taps[] taps = new Taps[axis.output()];
      for (int i = 0; i < taps.length; i++) {
        if (axis.isOutside(i)) {
          taps[i] = new Taps(0, new double[0]);
        } else if (mode.equals("nearest")) {
          taps[i] = new Taps(axis.nearest(i, rounding), new double[] {1});
        } else {
          taps[i] = filter.taps(axis, i, call.budget);
        }
      }
      x = filtered(call, call.real(x), a, taps, outside);
    }
    return x;
  }

  /** An output without taps takes the value from outside. */
  private static Computed filtered(
      NodeCall call, Computed x, int axis, Taps[] taps, double outside) {
    int[] shape = Shapes.with(x.shape(), axis, taps.length);
    int size = Shapes.size(shape);
    int inner = Shapes.size(shape, axis + 1, shape.length);
    long terms = Arrays.stream(taps).mapToLong(t -> t.weights().length).sum();
    SparseRows rows = new SparseRows(call.budget, size, terms * (size / taps.length));
    for (int j = 0; j < size; j++) {
      Taps row = taps[j / inner % taps.length];
      int start = j / inner / taps.length * x.shape()[axis] + row.first();
      for (int k = 0; k < row.weights().length; k++) {
        rows.term((start + k) * inner + j % inner, row.weights()[k]);
      }
      rows.endRow(row.weights().length == 0 ? outside : 0);
    }
    return x.next(call.graph.add(call.name, rows.over(x.tensor()))).reshaped(shape);
  }
}
