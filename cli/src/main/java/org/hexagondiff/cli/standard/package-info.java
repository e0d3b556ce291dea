/** The command line of the VNN-LIB standard, and the protocol of VNN-COMP. */
@NullMarked
package org.hexagondiff.cli.standard;

import org.jspecify.annotations.NullMarked;
