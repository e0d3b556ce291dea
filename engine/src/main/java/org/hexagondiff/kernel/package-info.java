/** Chooses each kernel's scalar or Vector API version, and warms the latter up. */
@NullMarked
package org.hexagondiff.kernel;

import org.jspecify.annotations.NullMarked;
