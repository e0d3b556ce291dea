package org.hexagondiff.graph;

import org.jspecify.annotations.Nullable;

/**
 * A node that a backend computes otherwise than its parent.
 *
 * @param cause what it does there, as a phrase whose subject is the runtime
 * @param cure what the user can change in the model or the runtime, as an imperative phrase
 */
public record Departure(String node, String cause, @Nullable String cure) {}
