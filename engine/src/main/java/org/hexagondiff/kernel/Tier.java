package org.hexagondiff.kernel;

import org.hexagondiff.kernel.simd.Simd;
import org.hexagondiff.kernel.simd.Width;
import org.jspecify.annotations.Nullable;

/**
 * One kernel interface's way from scalar to vector. Until C2 has compiled it, vector code is about
 * a hundred times slower than scalar code, so it takes over only after an {@link Exercise} has got
 * it there.
 */
final class Tier<T> {
  private final Class<T> kind;
  private final @Nullable String maskless;
  private long patience;
  private volatile T current;
  private volatile boolean isVector;
  private volatile boolean wanted = !Width.VECTOR;
  private volatile boolean settled = !Width.VECTOR;

  /** See {@link Width#load} for the last parameter. */
  Tier(Class<T> kind, T scalar, @Nullable String maskless) {
    this.maskless = maskless;
    this.kind = kind;
    current = scalar;
  }

  /** Puts off compiling until the scalar version has done about so much work. */
  Tier<T> after(long work) {
    patience = Width.FORCED ? 0 : work;
    return this;
  }

  T get(long work) {
    if (!wanted && (patience -= work) <= 0) {
      want();
    }
    return current;
  }

  T get() {
    return get(0);
  }

  boolean isVector() {
    return isVector;
  }

  void want() {
    if (Width.FORCED) {
      promote();
      wanted = true;
    } else if (!wanted) {
      wanted = true;
      WarmUp.begin();
    }
  }

  boolean isWaiting() {
    return wanted && !settled;
  }

  synchronized void promote() {
    if (!settled) {
      try {
        T vector = Width.load(kind, maskless);
        if (vector == null) {
          return;
        }
        boolean compiled = Simd.NATIVE && WarmUp.compile(new Exercise(vector, Exercise.USUAL_SIZE));
        if (compiled || Width.FORCED) {
          current = vector;
          isVector = true;
        }
      } finally {
        settled = true;
      }
    }
  }
}
