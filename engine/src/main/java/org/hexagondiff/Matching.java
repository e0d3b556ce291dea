package org.hexagondiff;

import java.util.List;

/**
 * How the non-linear neurons of two networks were matched.
 *
 * @param shared neurons that both networks compute identically, counted once
 * @param paired pairs of neurons whose difference is bounded
 * @param unpaired neurons of either network that are bounded alone
 * @param layers one line for a person on each non-linear layer, or pair of layers
 */
public record Matching(int shared, int paired, int unpaired, List<String> layers) {}
