package org.hexagondiff.bench;

import java.nio.file.Path;

/** The checkout whose code is being measured. */
public final class Checkout {
  /** Names the checkout, which is otherwise the working directory. */
  public static final String PROPERTY = "hexagondiff.checkout";

  private Checkout() {}

  public static Path root() {
    return Path.of(System.getProperty(PROPERTY, "")).toAbsolutePath();
  }

  static Path testdata(String file) {
    return root().resolve("testdata").resolve(file);
  }
}
