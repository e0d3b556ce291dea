/** Two models compared by their structure, for every input at once. It knows no file format. */
@NullMarked
package org.hexagondiff.diff;

import org.jspecify.annotations.NullMarked;
