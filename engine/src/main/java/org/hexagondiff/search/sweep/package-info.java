/** Exact answers along one parameter, for networks that quantise their input. */
@NullMarked
package org.hexagondiff.search.sweep;

import org.jspecify.annotations.NullMarked;
