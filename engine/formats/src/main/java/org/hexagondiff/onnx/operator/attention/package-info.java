/** Attention and rotary positions as single operators. */
@NullMarked
package org.hexagondiff.onnx.operator.attention;

import org.jspecify.annotations.NullMarked;
