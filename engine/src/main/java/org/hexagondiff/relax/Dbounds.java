package org.hexagondiff.relax;

import org.hexagondiff.kernel.linearize.Lines;
import org.hexagondiff.kernel.linearize.Plane;

/** What bounds one layer's outputs: lines for each network, and planes for their difference. */
public record Dbounds(Lines first, Lines second, Plane lower, Plane upper) {
  public Dbounds(int slots) {
    this(new Lines(slots), new Lines(slots), new Plane(slots), new Plane(slots));
  }
}
