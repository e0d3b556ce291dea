package org.hexagondiff.onnx.operator.resampling;

import org.hexagondiff.onnx.call.Attributes;

/**
 * One axis of a Resize. Its coordinates are computed in float32, step by step as in onnxruntime,
 * since the nearest element may depend on their rounding.
 *
 * @param mapping the {@code coordinate_transformation_mode}
 * @param from where the crop starts, as a share of the axis
 * @param to where it ends
 */
record ResizeAxis(int input, int output, float scale, String mapping, float from, float to) {
  static final String CROP = "tf_crop_and_resize";

  /** Where in the input an element of the output lies. */
  float coordinate(int index) {
    float x = index;
    float length = output;
    return switch (mapping) {
      case "half_pixel" -> (x + 0.5f) / scale - 0.5f;
      case "pytorch_half_pixel" -> output > 1 ? (x + 0.5f) / scale - 0.5f : 0;
      case "half_pixel_symmetric" -> {
        float offset = input / 2f * (1 - length / (scale * input));
        yield (float) (offset + (x + 0.5) / scale - 0.5);
      }
      case "asymmetric" -> x / scale;
      case "tf_half_pixel_for_nn" -> (x + 0.5f) / scale;
      case "align_corners" -> output > 1 ? x * (input - 1) / (length - 1) : 0;
      case CROP ->
          output > 1
              ? from * (input - 1) + x * (to - from) * (input - 1) / (length - 1)
              : (float) (0.5 * (from + to) * (input - 1));
      default -> throw Attributes.unsupported("coordinate_transformation_mode", mapping);
    };
  }

  boolean isOutside(int index) {
    return mapping.equals(CROP) && (coordinate(index) < 0 || coordinate(index) > input - 1);
  }

  /** Whether each element stays where it is. */
  boolean isIdle() {
    if (scale != 1) {
      return false;
    }
    if (mapping.equals(CROP) && (from != 0 || to != 1)) {
      throw Attributes.disputed("a crop along an axis whose scale is 1");
    }
    return true;
  }

  int clamped(int source) {
    return Math.max(0, Math.min(input - 1, source));
  }

  /**
   * The element that a {@code nearest_mode} picks; an empty mode is that of opset 10 and before.
   */
  int nearest(int index, String mode) {
    float x = coordinate(index);
    double picked =
        switch (mode) {
          case "round_prefer_floor" -> Math.ceil(x - 0.5);
          case "round_prefer_ceil" -> Math.floor(x + 0.5);
          case "floor" -> Math.floor(x);
          case "ceil" -> Math.ceil(x);
          case "" -> scale < 1 ? Math.ceil(x) : Math.floor(x);
          default -> throw Attributes.unsupported("nearest_mode", mode);
        };
    return clamped((int) picked);
  }
}
