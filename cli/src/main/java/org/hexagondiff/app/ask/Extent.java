package org.hexagondiff.app.ask;

import java.math.BigDecimal;
import org.hexagondiff.Neighbourhood;
import org.hexagondiff.app.report.Numbers;
import org.hexagondiff.app.report.Words;

/** What {@code radius} varies. Each has the flag of its name. */
public enum Extent {
  RADIUS,
  SHIFT,
  SCALE;

  String flag() {
    return "--" + Words.of(this);
  }

  /** Reads the size as the flag reads its decimal, so that {@code check} gets the same region. */
  Neighbourhood applied(Neighbourhood neighbourhood, double size) {
    double covering = Numbers.ceiling(BigDecimal.valueOf(size));
    return switch (this) {
      case RADIUS -> neighbourhood.withRadius(covering);
      case SHIFT -> neighbourhood.withShift(covering);
      case SCALE -> neighbourhood.withScale(covering);
    };
  }
}
