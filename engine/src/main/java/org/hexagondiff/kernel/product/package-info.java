/** Products of weights with strips, and with intervals. */
@NullMarked
package org.hexagondiff.kernel.product;

import org.jspecify.annotations.NullMarked;
