package org.hexagondiff.onnx.call;

/** How an operator's output depends on the places of its inputs, as its table declares. */
public enum Form {
  /** Each element depends on those in its own place, after broadcasting. */
  ELEMENTWISE,
  /** It acts on the axes from its attribute {@code axis} on, or on the last if it has none. */
  NORMALISATION,
  /** Its outputs are copies of elements of its first input, at places that the others give. */
  REARRANGEMENT,
  OTHER
}
