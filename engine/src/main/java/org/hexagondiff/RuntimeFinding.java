package org.hexagondiff;

import java.util.List;
import java.util.Optional;

/**
 * The runtimes on which a property fails or stays open, or on which the networks are furthest
 * apart. A counterexample's outputs are theirs.
 *
 * @param first the first network's runtime
 * @param second the second network's
 * @param node a node that they compute in their own way, if the answer is better on other runtimes
 * @param cause what they do at that node
 * @param cure what to change in the model or in the runtime, where something helps
 * @param provedOn the first's and the second's runtime on which the question was settled, or empty
 */
public record RuntimeFinding(
    InferenceRuntime first,
    InferenceRuntime second,
    Optional<String> node,
    Optional<String> cause,
    Optional<String> cure,
    List<InferenceRuntime> provedOn) {}
