/** Gradient steps on a row's free slopes and multipliers. */
@NullMarked
package org.hexagondiff.bound.optimise;

import org.jspecify.annotations.NullMarked;
