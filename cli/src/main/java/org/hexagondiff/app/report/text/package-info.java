/** Results as text for a terminal. */
@NullMarked
package org.hexagondiff.app.report.text;

import org.jspecify.annotations.NullMarked;
