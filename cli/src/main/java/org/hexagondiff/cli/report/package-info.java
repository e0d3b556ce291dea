/** The self-contained HTML page of a run. */
@NullMarked
package org.hexagondiff.cli.report;

import org.jspecify.annotations.NullMarked;
