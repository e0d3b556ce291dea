/** An immutable DAG of a few primitive layers, with its values and gradients. */
@NullMarked
package org.hexagondiff.graph;

import org.jspecify.annotations.NullMarked;
