/** The scalers and linear models of ONNX's domain for scikit-learn. */
@NullMarked
package org.hexagondiff.onnx.operator.learned;

import org.jspecify.annotations.NullMarked;
