/** Takes the changes that made a second network apart, to weigh each by itself. */
@NullMarked
package org.hexagondiff.blame;

import org.jspecify.annotations.NullMarked;
