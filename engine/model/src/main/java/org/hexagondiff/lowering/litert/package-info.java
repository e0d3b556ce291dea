/**
 * The integer kernels of TFLite's runtimes, each as a real operator and a rule for its rounding. A
 * level is a code less its zero point, and a tensor holds its levels times its scale.
 */
@NullMarked
package org.hexagondiff.lowering.litert;

import org.jspecify.annotations.NullMarked;
