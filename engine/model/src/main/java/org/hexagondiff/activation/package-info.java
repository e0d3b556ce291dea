/** The functions of one neuron that a model may apply. */
@NullMarked
package org.hexagondiff.activation;

import org.jspecify.annotations.NullMarked;
