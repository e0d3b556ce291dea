/** What an operator works with: one node, its attributes and the graph so far. */
@NullMarked
package org.hexagondiff.onnx.call;

import org.jspecify.annotations.NullMarked;
