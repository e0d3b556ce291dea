package org.hexagondiff.tflite;

import org.hexagondiff.lowering.NodeBuilder;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/**
 * A lowered tensor. The file has an image's channels last and lowerings take them first, so an
 * image stays transposed from one convolution to the next.
 */
record Held(Value value, boolean channelsFirst) {
  /** The tensor with its axes in the file's order. */
  Value plain(NodeBuilder node) {
    return channelsFirst ? node.transposed(value, 0, 2, 3, 1) : value;
  }

  /** The tensor as [batch, channel, row, column]. One of fewer axes is broadcast to four first. */
  Value image(NodeBuilder node) {
    return channelsFirst
        ? value
        : node.transposed(value.reshaped(Shapes.raised(value.shape(), 4)), 0, 3, 1, 2);
  }

  /** Its shape in the file's order. */
  int[] shape() {
    return channelsFirst ? Shapes.permuted(value.shape(), new int[] {0, 2, 3, 1}) : value.shape();
  }
}
