/** Regions, and the ways in which a property can be violated. */
@NullMarked
package org.hexagondiff.query;

import org.jspecify.annotations.NullMarked;
