package org.hexagondiff.onnx.operator.reduction;

import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.Window;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.operator.linear.Sliding;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** MaxPool and AveragePool over one or two spatial axes. */
public record Pool(Aggregate aggregate) implements OnnxOperator {
  @Override
  public Value lower(NodeCall call) {
    Value x = call.value(0);
    Attributes attributes = call.attributes;
    boolean ceil = attributes.flag("ceil_mode", false);
    Sliding sliding = Sliding.of(call, x.shape(), attributes.integers("kernel_shape"), ceil);
    boolean countsPadding = false;
    if (aggregate == Aggregate.MAX) {
      attributes.irrelevant("storage_order"); // It orders the indices, which are never read.
    } else {
      countsPadding = attributes.flag("count_include_pad", false);
    }
    Window.Axis rows = sliding.rows();
    Window.Axis columns = sliding.columns();
    if (attributes.text("auto_pad", "NOTSET").startsWith("SAME")
        && (rows.dilation() > 1 || columns.dilation() > 1)) {
      throw Attributes.disputed("a dilated pool with auto_pad");
    }
    int[] shape = sliding.outputShape(x.shape(), x.shape()[1]);
    int size = Shapes.size(shape);
    ImageMaximum large = new ImageMaximum(call);
    if (aggregate == Aggregate.MAX && x instanceof Computed image && large.suits(image, sliding)) {
      return large.of(call.ordered(image), sliding);
    }
    int taps = Shapes.dimension((long) rows.taps() * columns.taps());
    int[] members = call.budget.ints((long) size * taps);
    int[] starts = call.budget.ints(size + 1L);
    int[] counts = call.budget.ints(size);
    int filled = 0;
    for (int g = 0; g < size; g++) {
      int plane = g / columns.output() / rows.output();
      for (int tap = 0; tap < taps; tap++) {
        int row = rows.source(g / columns.output() % rows.output(), tap / columns.taps());
        int column = columns.source(g % columns.output(), tap % columns.taps());
        if (row >= 0 && row < rows.input() && column >= 0 && column < columns.input()) {
          members[filled++] = (plane * rows.input() + row) * columns.input() + column;
          counts[g]++;
        } else if (countsPadding
            && row < rows.input() + sliding.below()
            && column < columns.input() + sliding.right()) {
          counts[g]++;
        }
      }
      if (counts[g] == 0) {
        throw new Refusal("a window lies wholly in the padding");
      }
      if (countsPadding && counts[g] < taps && call.opset < 19) {
        throw Attributes.disputed("count_include_pad with ceil_mode before opset 19");
      }
      starts[g + 1] = filled;
    }
    return aggregate.of(call, x, shape, starts, members, counts);
  }
}
