/** The operators that onnxruntime's optimiser writes. */
@NullMarked
package org.hexagondiff.onnx.operator.fused;

import org.jspecify.annotations.NullMarked;
