package org.hexagondiff.search.property;

import org.hexagondiff.graph.Node;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.pair.Twin;

/**
 * Tells apart numberings of neurons and atoms. They follow from evaluations whose last bits may
 * differ between machines, so a decision that is written out says which one it means.
 */
public final class Fingerprint {
  private long value;

  public Fingerprint add(Pair pair) {
    for (Node node : pair.nodes()) {
      add(node.layer().size()).add(node.layer().inputs());
    }
    for (Twin twin : pair.twins()) {
      add(twin.first()).add(twin.partners());
    }
    return this;
  }

  public Fingerprint add(int number) {
    value = (value + number + 1) * 0x9E3779B97F4A7C15L;
    value ^= value >>> 29;
    return this;
  }

  public Fingerprint add(int[] numbers) {
    for (int number : numbers) {
      add(number);
    }
    return add(numbers.length);
  }

  public long value() {
    return value;
  }
}
