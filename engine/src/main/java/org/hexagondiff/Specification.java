package org.hexagondiff;

import java.nio.file.Path;
import java.util.List;
import org.hexagondiff.query.Case;

/** A VNN-LIB 1.0 or 2.0 file. Immutable. */
public final class Specification {
  private Specification() {}

  /** Reads a VNN-LIB file, gzipped if its name ends in {@code .gz}. */
  public static Specification read(Path file) {
    throw new UnsupportedOperationException("not built yet");
  }

  /** Returns the file's input boxes, leaving its other assertions aside. */
  public Region region() {
    throw new UnsupportedOperationException("not built yet");
  }

  /** Returns whether the file asserts anything that {@link #region} leaves aside. */
  public boolean assertsMoreThanRegion() {
    throw new UnsupportedOperationException("not built yet");
  }

  /** Returns how many networks the file speaks of: one or two. */
  public int networkCount() {
    throw new UnsupportedOperationException("not built yet");
  }

  /** Returns the arithmetic that the file's types demand. */
  public Arithmetic arithmetic() {
    throw new UnsupportedOperationException("not built yet");
  }

  /** Returns one-line warnings about the query as written, such as that it is vacuous. */
  public List<String> warnings() {
    throw new UnsupportedOperationException("not built yet");
  }

  /** The query as written, once its sizes are known to fit; empty if it is vacuous. */
  List<Case> cases(Network first, Network second) {
    throw new UnsupportedOperationException("not built yet");
  }
}
