package org.hexagondiff;

import java.nio.file.Path;
import org.hexagondiff.graph.Graph;

/** The trained pairs in the checkout. */
public final class Testdata {
  private static final Path FOLDER = Path.of("..", "testdata");

  private Testdata() {}

  static Network network(String pair, String which) {
    return Network.load(FOLDER.resolve(pair).resolve(which + ".onnx"));
  }

  public static Graph graph(String pair, String which) {
    return network(pair, which).graph;
  }

  public static NetworkPair pair(String pair) {
    return NetworkPair.prepare(network(pair, "first"), network(pair, "second"));
  }

  /** The pair as the standard defines it, which takes one search. */
  public static NetworkPair standardPair(String pair) {
    LoadOptions options = LoadOptions.defaults().withRuntime(InferenceRuntime.STANDARD);
    Path folder = FOLDER.resolve(pair);
    return NetworkPair.prepare(
        Network.load(folder.resolve("first.onnx"), options),
        Network.load(folder.resolve("second.onnx"), options));
  }

  static Samples samples(String pair) {
    return Samples.read(FOLDER.resolve("samples.csv"), network(pair, "first"));
  }

  public static Region region(String pair, String which) {
    return Specification.read(FOLDER.resolve(pair).resolve(which + ".vnnlib")).region();
  }
}
