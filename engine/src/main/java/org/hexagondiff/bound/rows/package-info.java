/** Linear forms, the strips that hold a block of them, and the ranges that they pay for. */
@NullMarked
package org.hexagondiff.bound.rows;

import org.jspecify.annotations.NullMarked;
