/** Operators that only move values. */
@NullMarked
package org.hexagondiff.onnx.operator.layout;

import org.jspecify.annotations.NullMarked;
