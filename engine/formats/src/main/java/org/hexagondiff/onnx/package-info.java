/** Reads ONNX files and lowers their operators to a graph's few layers. */
@NullMarked
package org.hexagondiff.onnx;

import org.jspecify.annotations.NullMarked;
