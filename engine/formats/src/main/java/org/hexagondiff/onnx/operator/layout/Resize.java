package org.hexagondiff.onnx.operator.layout;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Interpolation;
import org.hexagondiff.lowering.ResizeAxis;
import org.hexagondiff.lowering.ResizeAxis.Mapping;
import org.hexagondiff.lowering.ResizeAxis.Rounding;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** Resize, and Upsample, which it replaced. */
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
    Interpolation filter =
        new Interpolation(
            mode.equals("cubic"),
            (float) attributes.number("cubic_coeff_a", -0.75f),
            attributes.flag("antialias", false),
            attributes.flag("exclude_outside", false));
    double outside = attributes.number("extrapolation_value", 0);

    Value x = call.value(0);
    return Interpolation.resized(
        call, x, axes(call, x.shape()), mode.equals("nearest") ? null : filter, outside);
  }

  /** One stretch for each axis of the input. */
  private static ResizeAxis[] axes(NodeCall call, int[] shape) {
    boolean modern = call.opset >= 11;
    Mapping mapping =
        modern
            ? call.attributes.choice("coordinate_transformation_mode", Mapping.HALF_PIXEL)
            : Mapping.ASYMMETRIC;
    Rounding rounding =
        modern
            ? call.attributes.choice("nearest_mode", Rounding.ROUND_PREFER_FLOOR)
            : Rounding.FLOOR;
    int[] axes = call.attributes.integers("axes", Shapes.range(shape.length));
    Shapes.marked(axes, shape.length);
    Arrays.setAll(axes, k -> Shapes.axis(axes[k], shape.length));
    float[] scales =
        call.opset < 9
            ? call.attributes.get("scales", float[].class)
            : floats(call, modern ? 2 : 1);
    int[] sizes = modern && call.has(3) && call.value(3).size() > 0 ? call.integers(3) : new int[0];
    float[] crop = modern ? floats(call, 1) : new float[0];
    boolean crops = mapping == Mapping.TF_CROP_AND_RESIZE;
    if (Math.min(scales.length, sizes.length) > 0 || scales.length + sizes.length != axes.length) {
      throw new Refusal("it needs either " + axes.length + " scales or as many sizes");
    }
    if (crops && crop.length != 2 * axes.length) {
      throw new Refusal("roi must have " + 2 * axes.length + " entries");
    }
    float common = commonScale(call, shape, axes, sizes);

    ResizeAxis[] stretches = new ResizeAxis[shape.length];
    Arrays.setAll(stretches, a -> new ResizeAxis(shape[a], shape[a], 1, mapping, rounding, 0, 1));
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
      if (crops && scale == 1 && (crop[k] != 0 || crop[axes.length + k] != 1)) {
        throw Attributes.disputed("a crop along an axis whose scale is 1");
      }
      stretches[axes[k]] =
          new ResizeAxis(
              input,
              Shapes.dimension(output),
              scale,
              mapping,
              !modern && scale < 1 ? Rounding.CEIL : rounding,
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
