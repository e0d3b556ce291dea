/** Normalisation and softmax. */
@NullMarked
package org.hexagondiff.onnx.operator.normalisation;

import org.jspecify.annotations.NullMarked;
