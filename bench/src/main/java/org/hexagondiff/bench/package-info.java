/** The JMH benchmarks. */
@NullMarked
package org.hexagondiff.bench;

import org.jspecify.annotations.NullMarked;
