/** Looks for counterexamples and large differences, and confirms what it finds. */
@NullMarked
package org.hexagondiff.search.attack;

import org.jspecify.annotations.NullMarked;
