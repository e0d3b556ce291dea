/**
 * The products that evaluate a layer: of one vector with a matrix, and of filters with an image.
 */
@NullMarked
package org.hexagondiff.kernel.matvec;

import org.jspecify.annotations.NullMarked;
