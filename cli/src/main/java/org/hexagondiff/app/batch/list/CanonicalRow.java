package org.hexagondiff.app.batch.list;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.app.ask.Option;

/**
 * What a row asks, apart from its files, in one spelling. Results files store a hash of this text,
 * so a later release must give the same for a row that this one reads.
 */
public final class CanonicalRow {
  private CanonicalRow() {}

  /** Leaves out defaults, and the cells that the row has no use for. */
  public static String of(Instance instance) {
    Map<String, String> cells = new TreeMap<>(Map.of("property", instance.property()));
    for (Option column : Option.COLUMNS) {
      String cell = spell(instance, column);
      if (!cell.isEmpty() && !cell.equals(column.usual)) {
        cells.put(column.title, cell);
      }
    }
    StringBuilder text = new StringBuilder();
    for (Map.Entry<String, String> cell : cells.entrySet()) {
      text.append(cell.getKey()).append('=').append(cell.getValue()).append('\n');
    }
    return text.toString();
  }

  /** Reads a decimal with either mark. Unlike parseDouble, takes no "NaN", "0x1p3" or "5d". */
  static Optional<BigDecimal> decimal(String cell) {
    try {
      return Optional.of(new BigDecimal(cell.strip().replace(',', '.')).stripTrailingZeros());
    } catch (NumberFormatException | ArithmeticException e) {
      return Optional.empty();
    }
  }

  private static String spell(Instance instance, Option column) {
    List<String> spelt = new ArrayList<>();
    try {
      for (String value : instance.values(column)) {
        spelt.add(spell(column.kind, value));
      }
    } catch (InvalidInputException malformed) {
      return "malformed " + instance.text(column);
    }
    return String.join(";", spelt);
  }

  private static String spell(Option.Kind kind, String value) {
    return switch (kind) {
      case MODEL, FILE -> "";
      case NUMBER, LIMITS -> numbers(value);
      case WORD -> value.toLowerCase(Locale.ROOT);
      case NAME, NAMED_VALUES -> value;
      case SWITCH -> "true";
      case NAMED_FILES -> value.substring(0, value.indexOf('=') + 1);
    };
  }

  private static String numbers(String value) {
    List<String> numbers = new ArrayList<>();
    for (String text : value.split(",", -1)) {
      numbers.add(decimal(text).map(BigDecimal::toString).orElse(text));
    }
    return String.join(",", numbers);
  }
}
