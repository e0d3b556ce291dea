/** Continuous activations, each stating its values, derivative and bends. */
@NullMarked
package org.hexagondiff.relax.curve;

import org.jspecify.annotations.NullMarked;
