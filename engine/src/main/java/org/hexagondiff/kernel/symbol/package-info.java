/** The linear algebra of the forward pass. */
@NullMarked
package org.hexagondiff.kernel.symbol;

import org.jspecify.annotations.NullMarked;
