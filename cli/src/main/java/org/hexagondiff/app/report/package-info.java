/** Results in words and figures, which the packages below render as text, JSON or a page. */
@NullMarked
package org.hexagondiff.app.report;

import org.jspecify.annotations.NullMarked;
