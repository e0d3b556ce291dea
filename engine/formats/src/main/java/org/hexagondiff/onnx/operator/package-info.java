/** What each ONNX operator means, as constants and as a graph's layers. */
@NullMarked
package org.hexagondiff.onnx.operator;

import org.jspecify.annotations.NullMarked;
