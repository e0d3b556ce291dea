package org.hexagondiff;

import java.util.List;

/**
 * Where two models part at one input: the first change that shows in their values on the way to the
 * output that differs.
 *
 * @param firstNodes the first model's nodes that hold the change; none if it lacks them
 * @param secondNodes the same in the second model
 * @param description what happened, in the words of {@link Diff}
 * @param more how many other changes lie on the way to that output
 */
public record Parting(
    List<String> firstNodes, List<String> secondNodes, String description, int more) {}
