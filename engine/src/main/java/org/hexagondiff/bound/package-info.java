/** Propagation over a pair, in a reusable workspace. */
@NullMarked
package org.hexagondiff.bound;

import org.jspecify.annotations.NullMarked;
