/** Runs lists of instances side by side, resumes them, and merges their results. */
@NullMarked
package org.hexagondiff.app.batch;

import org.jspecify.annotations.NullMarked;
