package org.hexagondiff.app.batch;

import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.hexagondiff.InvalidInputException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a value, or the refusal to make it, from its first use to its last announced one. If the
 * heap runs short the collector may take a value earlier, and it is made again. Thread safe: one
 * thread makes a value while the others that want it wait.
 */
final class Cache<K, V> {
  private final Map<K, Slot<V>> slots = new HashMap<>();

  private static final class Slot<V> {
    int uses;
    String version = "";
    Object variant = "";
    @Nullable SoftReference<V> value;
    @Nullable InvalidInputException refusal;
  }

  /** Announces one use, to be ended by {@link #release}. */
  synchronized void reserve(K key) {
    slots.computeIfAbsent(key, unused -> new Slot<>()).uses++;
  }

  /** Returns the value, which is made again if the version of its source has changed. */
  V get(K key, String version, Supplier<V> maker) {
    return get(key, version, "", value -> true, maker);
  }

  /** The same, and also if it was last wanted in another variant and does not serve this one. */
  V get(K key, String version, Object variant, Predicate<V> serves, Supplier<V> maker) {
    Slot<V> slot = slot(key);
    synchronized (slot) {
      V value = slot.value == null ? null : slot.value.get();
      if (!version.equals(slot.version)
          || !(variant.equals(slot.variant) || (value != null && serves.test(value)))) {
        slot.version = version;
        slot.value = null;
        slot.refusal = null;
        value = null;
      }
      slot.variant = variant;
      if (slot.refusal != null) {
        throw slot.refusal;
      }
      if (value == null) {
        try {
          value = maker.get();
        } catch (InvalidInputException e) {
          slot.refusal = e;
          throw e;
        }
        slot.value = new SoftReference<>(value);
      }
      return value;
    }
  }

  synchronized void release(K key) {
    if (--slot(key).uses == 0) {
      slots.remove(key);
    }
  }

  private synchronized Slot<V> slot(K key) {
    return Objects.requireNonNull(slots.get(key), "not reserved");
  }
}
