/** Results as JSON. */
@NullMarked
package org.hexagondiff.report.json;

import org.jspecify.annotations.NullMarked;
