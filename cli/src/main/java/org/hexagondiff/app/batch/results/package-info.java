/** Rows of results, and the files that hold them. */
@NullMarked
package org.hexagondiff.app.batch.results;

import org.jspecify.annotations.NullMarked;
