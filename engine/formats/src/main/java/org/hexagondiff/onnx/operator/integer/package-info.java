/** Products of integer codes: dynamic quantisation, and weights of a few bits. */
@NullMarked
package org.hexagondiff.onnx.operator.integer;

import org.jspecify.annotations.NullMarked;
