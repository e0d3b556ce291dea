package org.hexagondiff.lowering;

/**
 * One axis of a resizing. Its coordinates are computed in float32, step by step as in onnxruntime,
 * since the nearest element may depend on their rounding.
 *
 * @param from where the crop starts, as a share of the axis
 * @param to where it ends
 */
public record ResizeAxis(
    int input, int output, float scale, Mapping mapping, Rounding rounding, float from, float to) {
  /** How a place in the output gives one in the input. */
  public enum Mapping {
    HALF_PIXEL,
    PYTORCH_HALF_PIXEL,
    HALF_PIXEL_SYMMETRIC,
    ASYMMETRIC,
    TF_HALF_PIXEL_FOR_NN,
    ALIGN_CORNERS,
    TF_CROP_AND_RESIZE
  }

  /** Which element counts as the nearest. */
  public enum Rounding {
    ROUND_PREFER_FLOOR,
    ROUND_PREFER_CEIL,
    FLOOR,
    CEIL
  }

  /** Where in the input an element of the output lies. */
  float coordinate(int index) {
    float x = index;
    float length = output;
    return switch (mapping) {
      case HALF_PIXEL -> (x + 0.5f) / scale - 0.5f;
      case PYTORCH_HALF_PIXEL -> output > 1 ? (x + 0.5f) / scale - 0.5f : 0;
      case HALF_PIXEL_SYMMETRIC -> {
        float offset = input / 2f * (1 - length / (scale * input));
        yield (float) (offset + (x + 0.5) / scale - 0.5);
      }
      case ASYMMETRIC -> x / scale;
      case TF_HALF_PIXEL_FOR_NN -> (x + 0.5f) / scale;
      case ALIGN_CORNERS -> output > 1 ? x * (input - 1) / (length - 1) : 0;
      case TF_CROP_AND_RESIZE ->
          output > 1
              ? from * (input - 1) + x * (to - from) * (input - 1) / (length - 1)
              : (float) (0.5 * (from + to) * (input - 1));
    };
  }

  boolean isOutside(int index) {
    return mapping == Mapping.TF_CROP_AND_RESIZE
        && (coordinate(index) < 0 || coordinate(index) > input - 1);
  }

  int clamped(int source) {
    return Math.max(0, Math.min(input - 1, source));
  }

  int nearest(int index) {
    float x = coordinate(index);
    double picked =
        switch (rounding) {
          case ROUND_PREFER_FLOOR -> Math.ceil(x - 0.5);
          case ROUND_PREFER_CEIL -> Math.floor(x + 0.5);
          case FLOOR -> Math.floor(x);
          case CEIL -> Math.ceil(x);
        };
    return clamped((int) picked);
  }
}
