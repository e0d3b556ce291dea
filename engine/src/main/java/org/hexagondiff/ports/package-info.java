/** Sets the inputs and outputs of two models against each other, and against a query. */
@NullMarked
package org.hexagondiff.ports;

import org.jspecify.annotations.NullMarked;
