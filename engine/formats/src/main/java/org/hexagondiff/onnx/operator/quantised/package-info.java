/** Quantisers and operators on their codes. */
@NullMarked
package org.hexagondiff.onnx.operator.quantised;

import org.jspecify.annotations.NullMarked;
