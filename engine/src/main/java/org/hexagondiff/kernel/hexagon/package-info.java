/** The hexagon step. */
@NullMarked
package org.hexagondiff.kernel.hexagon;

import org.jspecify.annotations.NullMarked;
