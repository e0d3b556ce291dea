/** Linearization: from a gbound to a dbound. */
@NullMarked
package org.hexagondiff.relax;

import org.jspecify.annotations.NullMarked;
