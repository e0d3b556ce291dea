/** Results as JSON. */
@NullMarked
package org.hexagondiff.app.report.json;

import org.jspecify.annotations.NullMarked;
