/** Requests under the command line's names, shared by the commands and the Python package. */
@NullMarked
package org.hexagondiff.app.ask;

import org.jspecify.annotations.NullMarked;
