/** The vector width, and the arithmetic that all kernels agree on. */
@NullMarked
package org.hexagondiff.kernel.simd;

import org.jspecify.annotations.NullMarked;
