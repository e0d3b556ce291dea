/** Lines and planes for a whole layer at once. */
@NullMarked
package org.hexagondiff.kernel.linearize;

import org.jspecify.annotations.NullMarked;
