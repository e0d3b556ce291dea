/** Functions of one neuron. */
@NullMarked
package org.hexagondiff.onnx.operator.activation;

import org.jspecify.annotations.NullMarked;
