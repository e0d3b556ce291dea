package org.hexagondiff.batch.list;

import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What a row asks, apart from its files, in one spelling. Results files store a hash of this text,
 * so a later release must give the same for a row that this one reads.
 */
public final class Meaning {
  private Meaning() {}

  /** Leaves out defaults, and the cells that the row's property does not use. */
  public static String of(Instance instance) {
    String property = instance.word("property").replace("top-1", "top1");
    Map<String, String> cells = new TreeMap<>();
    cells.put("property", property);
    if (property.equals("epsilon")) {
      cells.put("epsilon", number(instance.cell("epsilon"), ""));
    }
    if (property.equals("top1")) {
      cells.put("confidence", number(instance.cell("confidence"), ""));
    }
    if (property.equals("bound")) {
      cells.put("gap", number(instance.cell("gap"), "0.05"));
    }
    if (property.equals("epsilon") || property.equals("bound")) {
      cells.put("norm", unless(instance.word("norm"), "linf"));
    }
    cells.put("arithmetic", unless(instance.word("arithmetic"), "real"));
    cells.put("output", instance.cell("output"));
    StringBuilder text = new StringBuilder();
    for (Map.Entry<String, String> cell : cells.entrySet()) {
      if (!cell.getValue().isEmpty()) {
        text.append(cell.getKey()).append('=').append(cell.getValue()).append('\n');
      }
    }
    return text.toString();
  }

  /** Reads a decimal with either mark. Unlike parseDouble, takes no "NaN", "0x1p3" or "5d". */
  static Optional<BigDecimal> decimal(String cell) {
    try {
      return Optional.of(new BigDecimal(cell.replace(',', '.')).stripTrailingZeros());
    } catch (NumberFormatException | ArithmeticException e) {
      return Optional.empty();
    }
  }

  private static String number(String cell, String usual) {
    Optional<BigDecimal> value = cell.isEmpty() ? Optional.empty() : decimal(cell);
    return value.isPresent() ? unless(value.get().toString(), usual) : cell;
  }

  private static String unless(String value, String usual) {
    return value.equals(usual) ? "" : value;
  }
}
