/** What every command uses: its arguments, the terminal and the exit codes. */
@NullMarked
package org.hexagondiff.cli.shell;

import org.jspecify.annotations.NullMarked;
