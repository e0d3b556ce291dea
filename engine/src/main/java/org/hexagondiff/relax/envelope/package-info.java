/** The best line above or below a function at a point of its range. */
@NullMarked
package org.hexagondiff.relax.envelope;

import org.jspecify.annotations.NullMarked;
