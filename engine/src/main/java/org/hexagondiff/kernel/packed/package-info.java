/** Rows in float32, over weights and strips that lie side by side. */
@NullMarked
package org.hexagondiff.kernel.packed;

import org.jspecify.annotations.NullMarked;
