package org.hexagondiff.bench.track;

/** What a ratio's interval says about a benchmark. */
enum Finding {
  SLOWER("SLOWER"),
  /** The interval holds both slowdowns that matter and ones that do not. */
  UNDECIDED("undecided"),
  NO_SLOWER("no slower"),
  FASTER("faster");

  final String word;

  Finding(String word) {
    this.word = word;
  }
}
