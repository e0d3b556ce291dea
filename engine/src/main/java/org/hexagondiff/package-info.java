/**
 * The public API: load two networks, prepare the pair once, verify many regions. Every other
 * package is internal.
 */
@NullMarked
package org.hexagondiff;

import org.jspecify.annotations.NullMarked;
