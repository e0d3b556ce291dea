package org.hexagondiff.app.batch.results;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a verdict rests on, as three hashes in hexadecimal.
 *
 * @param listed what the list's row asks
 * @param asked the same after the batch's options have overridden cells
 * @param files the contents of the row's files
 */
public record RowFingerprint(String listed, String asked, String files) {
  public static final int DIGITS = 16;

  /** The letter names the format, and stops a spreadsheet from reading a number. */
  private static final Pattern TEXT =
      Pattern.compile("f([0-9a-f]{16})-([0-9a-f]{16})-([0-9a-f]{16})");

  static Optional<RowFingerprint> parse(String cell) {
    Matcher parts = TEXT.matcher(cell);
    return parts.matches()
        ? Optional.of(new RowFingerprint(parts.group(1), parts.group(2), parts.group(3)))
        : Optional.empty();
  }

  /** Returns whether both stand for the same question about the same files. */
  public boolean sameQuestion(RowFingerprint other) {
    return asked.equals(other.asked) && files.equals(other.files);
  }

  @Override
  public String toString() {
    return "f" + listed + "-" + asked + "-" + files;
  }
}
