/**
 * Operations on shaped tensors, lowered to layers. They take typed parameters, so that a reader of
 * any file format only parses. Images are [batch, channel, row, column].
 */
@NullMarked
package org.hexagondiff.lowering;

import org.jspecify.annotations.NullMarked;
