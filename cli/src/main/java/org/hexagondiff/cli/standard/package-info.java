/** The commands of the VNN-LIB standard and of VNN-COMP. */
@NullMarked
package org.hexagondiff.cli.standard;

import org.jspecify.annotations.NullMarked;
