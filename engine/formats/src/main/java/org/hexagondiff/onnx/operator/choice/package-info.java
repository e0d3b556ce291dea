/** Choices that depend on the input: comparisons, rankings, and places that they compute. */
@NullMarked
package org.hexagondiff.onnx.operator.choice;

import org.jspecify.annotations.NullMarked;
