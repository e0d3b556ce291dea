/** Tensors while a model is read: constants, computed values and their shapes. */
@NullMarked
package org.hexagondiff.tensor;

import org.jspecify.annotations.NullMarked;
