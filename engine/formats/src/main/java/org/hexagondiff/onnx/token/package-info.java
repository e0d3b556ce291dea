/**
 * Keeps pruned tensors at their full length, with a mask, so that each kept token stays in the
 * place of its original. A node that no rule here covers gets its inputs in the model's own order.
 */
@NullMarked
package org.hexagondiff.onnx.token;

import org.jspecify.annotations.NullMarked;
