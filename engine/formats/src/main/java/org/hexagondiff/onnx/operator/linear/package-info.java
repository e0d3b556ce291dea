/** Matrix products and convolutions. */
@NullMarked
package org.hexagondiff.onnx.operator.linear;

import org.jspecify.annotations.NullMarked;
