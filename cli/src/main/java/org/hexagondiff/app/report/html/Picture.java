package org.hexagondiff.app.report.html;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** The layout of an input that is an image. */
record Picture(int height, int width, Colours colours) {
  enum Colours {
    GREY,
    CHANNELS_FIRST,
    CHANNELS_LAST
  }

  /** Anything smaller is more likely a table of features. */
  private static final int MIN_SIDE = 8;

  /** A flat input counts as an image if it is a square, as MNIST's 784 values are. */
  static Optional<Picture> of(List<Integer> inputShape) {
    List<Integer> shape = inputShape.stream().filter(size -> size != 1).toList();
    Picture picture = null;
    if (shape.size() == 1) {
      int side = (int) Math.sqrt(shape.get(0));
      picture = side * side == shape.get(0) ? new Picture(side, side, Colours.GREY) : null;
    } else if (shape.size() == 2) {
      picture = new Picture(shape.get(0), shape.get(1), Colours.GREY);
    } else if (shape.size() == 3 && shape.get(0) == 3) {
      picture = new Picture(shape.get(1), shape.get(2), Colours.CHANNELS_FIRST);
    } else if (shape.size() == 3 && shape.get(2) == 3) {
      picture = new Picture(shape.get(0), shape.get(1), Colours.CHANNELS_LAST);
    }
    return Optional.ofNullable(picture).filter(p -> Math.min(p.height, p.width) >= MIN_SIDE);
  }

  /** Returns a PNG as a data URI, with {@code low} black and {@code high} white. */
  String draw(double[] values, double low, double high) throws IOException {
    BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
    for (int pixel = 0; pixel < height * width; pixel++) {
      int rgb = 0;
      for (int channel = 0; channel < 3; channel++) {
        double level = high > low ? (values[index(pixel, channel)] - low) / (high - low) : 0.5;
        rgb = (rgb << 8) | (int) Math.round(255 * Math.max(0, Math.min(1, level)));
      }
      image.setRGB(pixel % width, pixel / width, rgb);
    }
    ByteArrayOutputStream png = new ByteArrayOutputStream();
    try (ImageOutputStream out = new MemoryCacheImageOutputStream(png)) {
      ImageIO.write(image, "png", out);
    }
    return "data:image/png;base64," + Base64.getEncoder().encodeToString(png.toByteArray());
  }

  private int index(int pixel, int channel) {
    return switch (colours) {
      case GREY -> pixel;
      case CHANNELS_FIRST -> channel * height * width + pixel;
      case CHANNELS_LAST -> 3 * pixel + channel;
    };
  }
}
