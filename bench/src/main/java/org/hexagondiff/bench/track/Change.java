package org.hexagondiff.bench.track;

/** One benchmark on both sides. */
record Change(Score before, Score after, Ratio ratio) {
  static Change unpaired(Score before, Score after) {
    return new Change(before, after, Ratio.unpaired(before, after));
  }

  static Change paired(Score before, Score after) {
    return new Change(before, after, Ratio.paired(before, after));
  }
}
