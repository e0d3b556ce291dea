/** Sample inputs from .npy and CSV files, and the boxes around them. */
@NullMarked
package org.hexagondiff.cli.samples;

import org.jspecify.annotations.NullMarked;
