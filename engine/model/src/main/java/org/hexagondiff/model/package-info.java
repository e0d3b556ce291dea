/** A graph with the inputs and outputs that its file declares, in any format. */
@NullMarked
package org.hexagondiff.model;

import org.jspecify.annotations.NullMarked;
