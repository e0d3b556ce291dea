/** Lists of instances, as people write them in CSV. */
@NullMarked
package org.hexagondiff.app.batch.list;

import org.jspecify.annotations.NullMarked;
