/** Matches two graphs into one differential network. */
@NullMarked
package org.hexagondiff.pair;

import org.jspecify.annotations.NullMarked;
