/** Operators that are computed at load. */
@NullMarked
package org.hexagondiff.onnx.operator.constant;

import org.jspecify.annotations.NullMarked;
