/** The {@code batch} and {@code merge} commands: lists of instances in, results files out. */
@NullMarked
package org.hexagondiff.cli.batch;

import org.jspecify.annotations.NullMarked;
