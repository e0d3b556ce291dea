package org.hexagondiff.app.batch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.hexagondiff.InvalidInputException;
import org.junit.jupiter.api.Test;

class CacheTest {
  private final Cache<String, Integer> cache = new Cache<>();

  @Test
  void aValueStaysForAVariantThatItServes() {
    cache.reserve("a");
    assertEquals(1, cache.get("a", "", "short", value -> false, () -> 1));
    assertEquals(1, cache.get("a", "", "long", value -> true, () -> 2));
    assertEquals(3, cache.get("a", "", "wide", value -> false, () -> 3));
  }

  private final AtomicInteger made = new AtomicInteger();

  @Test
  void keepsAValueUntilItsLastUse() {
    cache.reserve("a");
    cache.reserve("a");
    for (int use = 0; use < 2; use++) {
      assertEquals(1, cache.get("a", "", made::incrementAndGet));
      cache.release("a");
    }
    cache.reserve("a");
    assertEquals(2, cache.get("a", "", made::incrementAndGet));
  }

  @Test
  void readsABadFileOnce() {
    Supplier<Integer> bad =
        () -> {
          throw new InvalidInputException("attempt " + made.incrementAndGet());
        };
    cache.reserve("a");
    assertThrows(InvalidInputException.class, () -> cache.get("a", "", bad));
    assertThrows(InvalidInputException.class, () -> cache.get("a", "", bad));
    assertEquals(1, made.get());
  }
}
