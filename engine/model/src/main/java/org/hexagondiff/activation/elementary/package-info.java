/** Powers, exponentials, trigonometric functions and steps, with their domains. */
@NullMarked
package org.hexagondiff.activation.elementary;

import org.jspecify.annotations.NullMarked;
