package org.hexagondiff.search.sweep;

import org.hexagondiff.search.property.Span;
import org.jspecify.annotations.Nullable;

/** A piece of the parameter's interval on which the quantised input is constant. */
final class Segment {
  final int number;

  /**
   * What each network with input quantisers gives here, once that is worked out and while it is
   * open.
   */
  Span.@Nullable Ends first;

  Span.@Nullable Ends second;

  /** Set once a part of it could be neither proved nor refuted, so that the rest is let be. */
  volatile boolean abandoned;

  Segment(int number) {
    this.number = number;
  }
}
