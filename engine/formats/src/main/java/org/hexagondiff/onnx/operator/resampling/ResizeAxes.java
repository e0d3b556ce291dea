package org.hexagondiff.onnx.operator.resampling;

import java.util.Arrays;
import java.util.List;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Shapes;

/** Reads the scales or sizes of a Resize, wherever its opset keeps them. */
final class ResizeAxes {
  private ResizeAxes() {}

  /** One stretch for each axis of the input. */
  static ResizeAxis[] read(NodeCall call, int[] shape) {
    boolean modern = call.opset >= 11;
    String mapping =
        modern
            ? call.attributes.text("coordinate_transformation_mode", "half_pixel")
            : "asymmetric";
    int[] axes = call.attributes.integers("axes", Shapes.range(shape.length));
    Shapes.marked(axes, shape.length);
    Arrays.setAll(axes, k -> Shapes.axis(axes[k], shape.length));
    float[] scales =
        call.opset < 9
            ? call.attributes.get("scales", float[].class)
            : floats(call, modern ? 2 : 1);
    int[] sizes = modern && call.has(3) && call.value(3).size() > 0 ? call.integers(3) : new int[0];
    float[] crop = modern ? floats(call, 1) : new float[0];
    boolean crops = mapping.equals(ResizeAxis.CROP);
    if (Math.min(scales.length, sizes.length) > 0 || scales.length + sizes.length != axes.length) {
      throw new Refusal("it needs either " + axes.length + " scales or as many sizes");
    }
    if (crops && crop.length != 2 * axes.length) {
      throw new Refusal("roi must have " + 2 * axes.length + " entries");
    }
    float common = commonScale(call, shape, axes, sizes);

    ResizeAxis[] stretches = new ResizeAxis[shape.length];
    Arrays.setAll(stretches, a -> new ResizeAxis(shape[a], shape[a], 1, mapping, 0, 1));
    boolean resized = false;
    boolean scaled = false;
    for (int k = 0; k < axes.length; k++) {
      int input = shape[axes[k]];
      float scale = sizes.length == 0 ? scales[k] : common > 0 ? common : (float) sizes[k] / input;
      long output =
          sizes.length == 0
              ? (long) (scale * input)
              : common > 0 ? Math.round(scale * input) : sizes[k];
      if (!(scale > 0) || output < 1 || input < 1) {
        throw new Refusal("axis " + axes[k] + " is left with no element");
      }
      stretches[axes[k]] =
          new ResizeAxis(
              input,
              Shapes.dimension(output),
              scale,
              mapping,
              crops ? crop[k] : 0,
              crops ? crop[axes.length + k] : 1);
      resized |= output != input;
      scaled |= scale != 1;
    }
    if (scaled && !resized) {
      throw Attributes.disputed("a scale other than 1 that leaves the size as it is");
    }
    return stretches;
  }

  /** The one scale that keeps the aspect ratio, or 0 if each axis has its own. */
  private static float commonScale(NodeCall call, int[] shape, int[] axes, int[] sizes) {
    String policy = call.attributes.text("keep_aspect_ratio_policy", "stretch");
    if (!List.of("stretch", "not_larger", "not_smaller").contains(policy)) {
      throw Attributes.unsupported("keep_aspect_ratio_policy", policy);
    }
    float common = 0;
    for (int k = 0; k < sizes.length && !policy.equals("stretch"); k++) {
      float scale = (float) sizes[k] / shape[axes[k]];
      if (!(scale > 0)) {
        throw new Refusal("axis " + axes[k] + " is left with no element");
      }
      common =
          k == 0
              ? scale
              : policy.equals("not_larger") ? Math.min(common, scale) : Math.max(common, scale);
    }
    return common;
  }

  /** An optional input as a runtime holds it, which a single rounding settles. */
  private static float[] floats(NodeCall call, int index) {
    if (!call.has(index)) {
      return new float[0];
    }
    Constant given = call.constant(index);
    float[] numbers = new float[given.size()];
    for (int k = 0; k < numbers.length; k++) {
      numbers[k] = (float) given.at(k);
      if (!Float.isFinite(numbers[k]) || given.roundings() > 1) {
        throw new Refusal(
            "input " + (index + 1) + " must be finite, and no result of several roundings");
      }
    }
    return numbers;
  }
}
