/** Reads VNN-LIB 1.0 and 2.0 text into boxes and formulas. */
@NullMarked
package org.hexagondiff.vnnlib;

import org.jspecify.annotations.NullMarked;
