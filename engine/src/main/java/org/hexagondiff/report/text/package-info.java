/** Results as text for a terminal. */
@NullMarked
package org.hexagondiff.report.text;

import org.jspecify.annotations.NullMarked;
