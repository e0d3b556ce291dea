/** Algebra for activations that several nodes spell out. */
@NullMarked
package org.hexagondiff.onnx.spelling;

import org.jspecify.annotations.NullMarked;
