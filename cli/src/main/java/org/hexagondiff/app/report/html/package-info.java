/** The self-contained page on a result. */
@NullMarked
package org.hexagondiff.app.report.html;

import org.jspecify.annotations.NullMarked;
