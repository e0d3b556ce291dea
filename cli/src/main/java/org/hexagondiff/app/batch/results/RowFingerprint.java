package org.hexagondiff.app.batch.results;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a verdict rests on, as a letter and three hashes in hexadecimal.
 *
 * @param revision how the release that ran the row read questions. The letter also stops a
 *     spreadsheet from reading a number.
 * @param listed what the list's row asks
 * @param asked the same after the batch's options have overridden cells
 * @param files the contents of the row's files
 */
public record RowFingerprint(char revision, String listed, String asked, String files) {
  public static final int DIGITS = 16;

  /** Take the next letter in a release that corrects a verdict. That of 0.1.0 is f. */
  public static final char REVISION = 'g';

  private static final Pattern TEXT =
      Pattern.compile("[f-z]([0-9a-f]{16})-([0-9a-f]{16})-([0-9a-f]{16})");

  static Optional<RowFingerprint> parse(String cell) {
    Matcher parts = TEXT.matcher(cell);
    return parts.matches()
        ? Optional.of(
            new RowFingerprint(cell.charAt(0), parts.group(1), parts.group(2), parts.group(3)))
        : Optional.empty();
  }

  /** Returns whether both stand for the same question about the same files. */
  public boolean sameQuestion(RowFingerprint other) {
    return asked.equals(other.asked) && files.equals(other.files);
  }

  @Override
  public String toString() {
    return revision + listed + "-" + asked + "-" + files;
  }
}
