/** What a runtime computes for each operator, where that is not the layer's real function. */
@NullMarked
package org.hexagondiff.runtime;

import org.jspecify.annotations.NullMarked;
