/** A graph's values and gradients at one input. */
@NullMarked
package org.hexagondiff.graph.eval;

import org.jspecify.annotations.NullMarked;
