/** The protocols of the VNN-LIB standard and of VNN-COMP. */
@NullMarked
package org.hexagondiff.app.standard;

import org.jspecify.annotations.NullMarked;
