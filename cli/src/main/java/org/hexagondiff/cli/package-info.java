/** The command line. It uses only the engine's public API. */
@NullMarked
package org.hexagondiff.cli;

import org.jspecify.annotations.NullMarked;
