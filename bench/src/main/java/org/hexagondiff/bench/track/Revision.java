package org.hexagondiff.bench.track;

import java.io.IOException;
import java.nio.file.Path;
import org.hexagondiff.bench.Checkout;

/** Builds a commit in a clone of its own, so that the user's working tree is left alone. */
final class Revision {
  private Revision() {}

  /** Returns the hash of the commit that git knows by this name. */
  static String resolve(String name) throws IOException, InterruptedException {
    try {
      return Programs.output(
          Checkout.root(),
          "git",
          "rev-parse",
          "-q",
          "--verify",
          "--end-of-options",
          name + "^{commit}");
    } catch (Failure e) {
      throw new Failure(name + ": neither a file nor a commit");
    }
  }

  /** Returns the benchmarks' jar. */
  static Path build(String hash, Path clone) throws IOException, InterruptedException {
    Programs.output(
        Checkout.root(), "git", "clone", "--shared", "--no-checkout", ".", clone.toString());
    Programs.output(clone, "git", "checkout", "--detach", hash);
    Programs.output(clone, "mvn", "-B", "-q", "-Dquick", "-pl", "bench", "-am", "package");
    return clone.resolve("bench/target/lib/hexagondiff-bench.jar");
  }
}
