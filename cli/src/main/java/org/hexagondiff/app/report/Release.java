package org.hexagondiff.app.report;

/** What this build calls itself. */
public final class Release {
  /** The product's name. */
  public static final String NAME = "HexagonDiff";

  /** The product's version. A test keeps it equal to the pom's. */
  public static final String VERSION = "0.1.0";

  private Release() {}
}
