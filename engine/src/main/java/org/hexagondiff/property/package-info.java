/** What a property means for two particular models, and what a verdict on it must add. */
@NullMarked
package org.hexagondiff.property;

import org.jspecify.annotations.NullMarked;
