package org.hexagondiff.graph;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Writes a {@link Node#derivation}: a digest of a formula and everything that goes into it. */
public final class Derivation {
  /**
   * Each weight is zero or the rounded reciprocal of a float32, and the bias is exact. Such a
   * weight tells which real number it stands for, so one derivation serves them all, in any order.
   */
  public static final String RECIPROCALS = "reciprocals";

  private final MessageDigest digest;
  private final ByteBuffer word = ByteBuffer.allocate(Long.BYTES);

  public Derivation(String formula) {
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every Java platform has SHA-256", e);
    }
    feed(formula);
  }

  /** The derivation of numbers that were only moved, to the places of these sources. */
  public static String moved(String derivation, String how, int[] sources) {
    return derivation.isEmpty() || derivation.equals(RECIPROCALS)
        ? derivation
        : new Derivation(how).with(derivation).with(sources).finish();
  }

  public Derivation with(String text) {
    feed(text);
    return this;
  }

  public Derivation with(double... numbers) {
    feed(numbers.length);
    for (double number : numbers) {
      feed(Double.doubleToLongBits(number));
    }
    return this;
  }

  public Derivation with(int[] indices) {
    feed(indices.length);
    for (int index : indices) {
      feed(index);
    }
    return this;
  }

  public String finish() {
    return HexFormat.of().formatHex(digest.digest());
  }

  private void feed(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    feed(bytes.length);
    digest.update(bytes);
  }

  private void feed(long bits) {
    digest.update(word.putLong(0, bits).array());
  }
}
