package org.hexagondiff.bench;

import java.nio.file.Path;
import org.hexagondiff.Network;
import org.hexagondiff.NetworkPair;
import org.hexagondiff.Region;
import org.hexagondiff.Specification;

/** The checkout whose code is being measured. */
public final class Checkout {
  /** Names the checkout, which is otherwise the working directory. */
  public static final String PROPERTY = "hexagondiff.checkout";

  private Checkout() {}

  public static Path root() {
    return Path.of(System.getProperty(PROPERTY, "")).toAbsolutePath();
  }

  static NetworkPair pair(String folder) {
    return NetworkPair.prepare(
        Network.load(testdata(folder + "/first.onnx")),
        Network.load(testdata(folder + "/second.onnx")));
  }

  static Region box(String folder) {
    return Specification.read(testdata(folder + "/box.vnnlib")).region();
  }

  static Path testdata(String file) {
    return root().resolve("testdata").resolve(file);
  }
}
