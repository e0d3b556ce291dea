package org.hexagondiff;

/** What the first network's scores are, which decides what a confidence means. */
public enum Scores {
  /** Tell it from the network's last layers, and refuse the question where they do not. */
  INFERRED,
  /** A class's probability is the softmax of the scores. */
  LOGITS,
  /** A class's probability is its score. */
  PROBABILITIES
}
