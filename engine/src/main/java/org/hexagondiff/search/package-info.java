/** Branch and bound, threads and limits. */
@NullMarked
package org.hexagondiff.search;

import org.jspecify.annotations.NullMarked;
