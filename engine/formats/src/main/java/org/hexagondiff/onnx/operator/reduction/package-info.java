/** Pooling and reductions. */
@NullMarked
package org.hexagondiff.onnx.operator.reduction;

import org.jspecify.annotations.NullMarked;
