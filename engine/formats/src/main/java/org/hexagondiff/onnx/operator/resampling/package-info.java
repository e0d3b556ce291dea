/** Operators that change the size of an image. */
@NullMarked
package org.hexagondiff.onnx.operator.resampling;

import org.jspecify.annotations.NullMarked;
