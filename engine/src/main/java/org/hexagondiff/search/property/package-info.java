/** What each kind of property is to the search: its clauses, attack goal and sweep test. */
@NullMarked
package org.hexagondiff.search.property;

import org.jspecify.annotations.NullMarked;
