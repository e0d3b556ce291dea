/** One bound operator for each kind of layer, and the walks over them. */
@NullMarked
package org.hexagondiff.bound.op;

import org.jspecify.annotations.NullMarked;
