/** The forward pass: every neuron as an affine form in the inputs and in its relaxations' gaps. */
@NullMarked
package org.hexagondiff.bound.forward;

import org.jspecify.annotations.NullMarked;
