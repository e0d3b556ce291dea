/** Runs lists of instances side by side, resumes them, and merges their results. */
@NullMarked
package org.hexagondiff.batch;

import org.jspecify.annotations.NullMarked;
