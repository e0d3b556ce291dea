/** Records benchmark results and compares them. */
@NullMarked
package org.hexagondiff.bench.track;

import org.jspecify.annotations.NullMarked;
