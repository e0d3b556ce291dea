/** Continuous activations, each stating its values, derivative and bends. */
@NullMarked
package org.hexagondiff.activation.curve;

import org.jspecify.annotations.NullMarked;
