package org.hexagondiff.bench.track;

import java.io.IOException;
import java.nio.file.Path;
import org.hexagondiff.bench.Checkout;

/** A commit, built in a clone of its own so that the user's working tree is left alone. */
final class Revision {
  private final Path clone;

  private Revision(Path clone) {
    this.clone = clone;
  }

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

  static Revision build(String hash, Path clone) throws IOException, InterruptedException {
    Programs.output(
        Checkout.root(), "git", "clone", "--shared", "--no-checkout", ".", clone.toString());
    Programs.output(clone, "git", "checkout", "--detach", hash);
    Programs.output(clone, "mvn", "-B", "-q", "-Dquick", "-pl", "bench", "-am", "package");
    return new Revision(clone);
  }

  /** Runs one fork of each matching benchmark, as this commit defines it. */
  Recording recordOneFork(String only) throws IOException, InterruptedException {
    Path out = clone.resolve("bench/target/fork.json");
    Programs.output(
        clone,
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-jar",
        "bench/target/lib/hexagondiff-bench.jar",
        "record",
        "--forks=1",
        "--only=" + only,
        "--out=" + out);
    return Recording.read(out);
  }
}
