/** Powers, exponentials, trigonometric functions and steps, with their domains. */
@NullMarked
package org.hexagondiff.relax.elementary;

import org.jspecify.annotations.NullMarked;
