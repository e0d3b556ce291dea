package org.hexagondiff.app.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.hexagondiff.Matching;
import org.hexagondiff.Network;
import org.hexagondiff.NetworkPair;

/**
 * Two prepared networks, with the names by which messages and reports call them.
 *
 * @param firstName the first model's file, or another name if it has none
 * @param first the first network
 * @param secondName the second model's name
 * @param second the second network
 * @param pair both, matched
 */
public record Models(
    String firstName, Network first, String secondName, Network second, NetworkPair pair) {
  /** Returns whether samples of these shapes give both networks the sizes that they have. */
  public boolean isSizedFor(Map<String, List<Integer>> shapes) {
    return first.isSizedFor(shapes) && second.isSizedFor(shapes);
  }

  /** Returns the count of matched neurons, and then a line on each non-linear layer. */
  public List<String> describeMatching() {
    Matching matching = pair.matching();
    List<String> lines = new ArrayList<>(List.of("matching: " + Words.census(matching)));
    for (String layer : matching.layers()) {
      lines.add("  " + Words.printable(layer));
    }
    return lines;
  }
}
