/** Loops over flat arrays, in a Vector API and a scalar version. */
@NullMarked
package org.hexagondiff.kernel;

import org.jspecify.annotations.NullMarked;
