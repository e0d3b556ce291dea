/** Tables and arrays of numbers, from CSV, .npy and .npz files. */
@NullMarked
package org.hexagondiff.samples;

import org.jspecify.annotations.NullMarked;
