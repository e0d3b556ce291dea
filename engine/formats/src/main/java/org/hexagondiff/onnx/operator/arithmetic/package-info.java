/** Elementwise arithmetic and casts. */
@NullMarked
package org.hexagondiff.onnx.operator.arithmetic;

import org.jspecify.annotations.NullMarked;
