/** Which job runs next, on which thread, and for how long. It knows nothing of networks. */
@NullMarked
package org.hexagondiff.search.schedule;

import org.jspecify.annotations.NullMarked;
