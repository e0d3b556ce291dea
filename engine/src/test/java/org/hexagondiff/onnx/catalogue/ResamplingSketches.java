package org.hexagondiff.onnx.catalogue;

import static org.hexagondiff.onnx.Sketch.floats;
import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.longs;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

final class ResamplingSketches extends Sketches {
  private final Random random = new Random(7);

  @Override
  void write() {
    for (String mode : List.of("nearest", "linear")) {
      on(8, 1, 2, 2, 3)
          .then("Upsample", with("mode", mode), with("scales", new float[] {1, 1, 2, 1.5f}));
      on(9, 1, 2, 2, 3).then("Upsample", floats(1, 1, 3, 2), with("mode", mode));
      on(10, 1, 2, 5, 3).then("Resize", floats(1, 1, 0.6f, 1.7f), with("mode", mode));
      on(13, 1, 2, 3, 2, 3).then("Resize", "", floats(1, 1, 2, 1.5f, 0.7f), with("mode", mode));
      on(13, 1, 2, 5).then("Resize", "", "", longs(1, 2, 8), with("mode", mode));
    }
    on(11, 1, 1, 3, 3)
        .then(
            "Resize",
            floats(),
            floats(),
            longs(1, 1, 5, 4),
            with("coordinate_transformation_mode", "tf_half_pixel_for_nn"));
    for (int i = 0; i < RANDOM_MODELS; i++) {
      transposed();
      resize("nearest");
      resize("linear");
      resize("cubic");
    }
  }

  private String pick(String choices) {
    String[] all = choices.split(" ", -1);
    return all[random.nextInt(all.length)];
  }

  private void transposed() {
    int axes = random.nextInt(1, 3);
    int groups = random.nextInt(1, 3);
    int[] input = random.ints(2 + axes, 2, 5).toArray();
    int[] kernels = random.ints(2 + axes, 2, 4).toArray();
    input[0] = 1 + random.nextInt(4) / 3;
    input[1] = groups * random.nextInt(1, 3);
    kernels[0] = input[1];
    long[] strides = random.longs(axes, 1, 3).toArray();
    List<Object> arguments =
        new ArrayList<>(
            List.of(weights(kernels), random.nextBoolean() ? weights(groups * kernels[1]) : ""));
    arguments.add(with("group", groups));
    arguments.add(list("strides", strides));
    arguments.add(list("dilations", random.longs(axes, 1, 3).toArray()));
    switch (random.nextInt(4)) {
      case 0 -> arguments.add(with("auto_pad", pick("SAME_UPPER SAME_LOWER VALID")));
      case 1 -> {
        long[] sizes = new long[axes];
        Arrays.setAll(
            sizes, a -> (input[2 + a] - 1) * strides[a] + kernels[2 + a] - random.nextInt(2));
        arguments.add(list("output_shape", sizes));
      }
      default -> {
        arguments.add(list("pads", random.longs(2L * axes, 0, 2).toArray()));
        arguments.add(
            list("output_padding", Arrays.stream(strides).map(random::nextLong).toArray()));
      }
    }
    on(13, input).then("ConvTranspose", arguments.toArray());
  }

  private void resize(String mode) {
    int rows = random.nextInt(3, 8);
    int columns = random.nextInt(3, 8);
    String mapping =
        pick(
            "half_pixel pytorch_half_pixel half_pixel_symmetric asymmetric align_corners tf_crop_and_resize");
    boolean crops = mapping.startsWith("tf");
    List<Object> arguments = new ArrayList<>();
    arguments.add(crops ? floats(0.1f, -0.23f, 1.17f, 0.9f) : "");
    float[] scales = {0.34f, 0.5f, 0.7f, 1.5f, 2, 2.3f};
    float across = scales[random.nextInt(scales.length)];
    float down = crops || random.nextInt(4) > 0 ? scales[random.nextInt(scales.length)] : 1;
    if (random.nextBoolean()) {
      arguments.add(floats(down, across));
    } else {
      arguments.add("");
      arguments.add(longs((long) (rows * down), (long) (columns * across)));
      if (down != 1 && random.nextInt(3) == 0) {
        arguments.add(with("keep_aspect_ratio_policy", pick("not_larger not_smaller")));
      }
    }
    arguments.add(list("axes", 2, 3));
    arguments.add(with("mode", mode));
    arguments.add(with("coordinate_transformation_mode", mapping));
    arguments.add(with("extrapolation_value", 2.5));
    arguments.add(with("nearest_mode", pick("round_prefer_floor round_prefer_ceil floor ceil")));
    arguments.add(with("cubic_coeff_a", random.nextBoolean() ? -0.5 : -0.75));
    boolean smooths = !mode.equals("nearest") && random.nextInt(3) == 0;
    arguments.add(with("antialias", smooths ? 1 : 0));
    arguments.add(with("exclude_outside", smooths || mode.equals("cubic") ? random.nextInt(2) : 0));
    on(19, 1, 2, rows, columns).then("Resize", arguments.toArray());
  }
}
