package org.hexagondiff.cli.batch;

import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.hexagondiff.InvalidInputException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a value, or the refusal to make it, from its first use to its last announced one. If the
 * heap runs short the collector may take a value earlier, and it is made again.
 */
final class Cache<K, V> {
  private final Map<K, Entry<V>> entries = new HashMap<>();

  private static final class Entry<V> {
    int uses;
    @Nullable SoftReference<V> value;
    @Nullable InvalidInputException refusal;
  }

  /** Announces one use, to be ended by {@link #release}. */
  void reserve(K key) {
    entries.computeIfAbsent(key, unused -> new Entry<>()).uses++;
  }

  V get(K key, Supplier<V> maker) {
    Entry<V> entry = entry(key);
    if (entry.refusal != null) {
      throw entry.refusal;
    }
    V value = entry.value == null ? null : entry.value.get();
    if (value == null) {
      try {
        value = maker.get();
      } catch (InvalidInputException e) {
        entry.refusal = e;
        throw e;
      }
      entry.value = new SoftReference<>(value);
    }
    return value;
  }

  void release(K key) {
    if (--entry(key).uses == 0) {
      entries.remove(key);
    }
  }

  private Entry<V> entry(K key) {
    return Objects.requireNonNull(entries.get(key), "not reserved");
  }
}
