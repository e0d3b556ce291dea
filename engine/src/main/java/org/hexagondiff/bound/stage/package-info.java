/** The hexagons of a layer: their gbounds, dbounds and splits. */
@NullMarked
package org.hexagondiff.bound.stage;

import org.jspecify.annotations.NullMarked;
