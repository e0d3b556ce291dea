/** Text and CSV files in and out, with failures in words. */
@NullMarked
package org.hexagondiff.app.files;

import org.jspecify.annotations.NullMarked;
