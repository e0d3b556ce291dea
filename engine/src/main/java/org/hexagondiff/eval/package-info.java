/** A graph at one input: values, gradients and error enclosures, one class for each layer. */
@NullMarked
package org.hexagondiff.eval;

import org.jspecify.annotations.NullMarked;
