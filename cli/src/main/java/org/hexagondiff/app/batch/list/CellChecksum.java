package org.hexagondiff.app.batch.list;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.zip.CRC32;
import org.hexagondiff.app.ask.Option;

/** The {@code question} column: a CRC-32 of a row's cells as typed, all that format 1 records. */
public final class CellChecksum {
  private static final List<String> COLUMNS =
      List.of(
          "first",
          "second",
          "spec",
          "property",
          "epsilon",
          "norm",
          "confidence",
          "gap",
          "arithmetic",
          "output");
  private static final Set<String> NUMBERS = Set.of("epsilon", "confidence", "gap");

  /** Spreadsheets keep about this many digits, and it bounds the length of a plain spelling. */
  private static final int MAX_PLACES = 40;

  private CellChecksum() {}

  public static String of(Instance instance) {
    return checksum(texts(instance, false).get(0));
  }

  /**
   * Returns whether the row has this checksum, as it is or with its numbers in a usual spelling.
   */
  public static boolean fits(Instance instance, String saved) {
    return of(instance).equals(saved)
        || texts(instance, true).stream().anyMatch(text -> checksum(text).equals(saved));
  }

  /** Returns whether the row uses only columns that the checksum covers. */
  public static boolean suffices(Instance instance) {
    for (Option column : Option.COLUMNS) {
      if (instance.uses(column) && !COLUMNS.contains(column.title)) {
        return false;
      }
    }
    return true;
  }

  private static List<String> texts(Instance instance, boolean respelt) {
    List<String> texts = List.of("");
    for (String column : COLUMNS) {
      String cell = instance.cell(column);
      if (!cell.isEmpty()) {
        List<String> longer = new ArrayList<>();
        for (String spelling :
            respelt && NUMBERS.contains(column) ? spellings(cell) : Set.of(cell)) {
          for (String text : texts) {
            longer.add(text + column + "=" + spelling + "\n");
          }
        }
        texts = longer;
      }
    }
    return texts;
  }

  /** Such as 0.05, .05, 0.050, 0,05, 5e-2, 5E-02 and 5.00E-02. */
  private static Set<String> spellings(String cell) {
    Set<String> spellings = new HashSet<>(Set.of(cell));
    BigDecimal value = CanonicalRow.decimal(cell).orElse(null);
    if (value == null || Math.abs((long) value.scale()) > MAX_PLACES) {
      return spellings;
    }
    int exponent = value.precision() - value.scale() - 1;
    String sign = exponent < 0 ? "-" : "+";
    for (int zeros = 0; zeros <= 2; zeros++) {
      String plain = padded(value, zeros);
      spellings.addAll(List.of(plain, plain.replaceFirst("^0\\.", "."), plain.replace('.', ',')));
      String digits = padded(value.movePointLeft(exponent).stripTrailingZeros(), zeros);
      for (String power :
          List.of("" + exponent, String.format(Locale.ROOT, "%s%02d", sign, Math.abs(exponent)))) {
        spellings.addAll(List.of(digits + "e" + power, digits + "E" + power));
      }
    }
    return spellings;
  }

  private static String padded(BigDecimal value, int zeros) {
    return value.setScale(Math.max(value.scale(), 0) + zeros).toPlainString();
  }

  private static String checksum(String text) {
    CRC32 checksum = new CRC32();
    checksum.update(text.getBytes(StandardCharsets.UTF_8));
    // The letter stops a spreadsheet from reading it as a number.
    return "q" + HexFormat.of().toHexDigits((int) checksum.getValue());
  }
}
