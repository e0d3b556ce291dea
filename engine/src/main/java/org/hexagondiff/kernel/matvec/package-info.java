/** Products of one vector with a matrix. */
@NullMarked
package org.hexagondiff.kernel.matvec;

import org.jspecify.annotations.NullMarked;
