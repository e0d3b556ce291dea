/** How rows cross dense layers in float32, over weights that are packed for the subproblem. */
@NullMarked
package org.hexagondiff.bound.packed;

import org.jspecify.annotations.NullMarked;
