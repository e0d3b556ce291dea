package org.hexagondiff.property;

import java.util.List;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.query.Violation;

/**
 * A property in the terms of two particular networks.
 *
 * @param first the first network's graph, ending in the tensors that the violation reads
 * @param firstLabels for top-1, the class of each of the first's logits
 * @param remarks what any verdict on it must add
 */
public record ResolvedProperty(
    Graph first,
    Graph second,
    Violation violation,
    List<String> firstLabels,
    List<String> secondLabels,
    Remarks remarks) {}
