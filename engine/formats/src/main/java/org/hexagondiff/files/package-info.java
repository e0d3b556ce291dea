/** What the readers of all model formats share: a file's bytes, and the limits on them. */
@NullMarked
package org.hexagondiff.files;

import org.jspecify.annotations.NullMarked;
