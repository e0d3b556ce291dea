package org.hexagondiff.samples;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.regex.Pattern;
import org.hexagondiff.graph.Limits;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.samples.NumberLines.Row;
import org.hexagondiff.tensor.Names;
import org.jspecify.annotations.Nullable;

/** Reads the numbers of one file, all of which must have the same decimal mark. */
final class NumberCells {
  private static final Pattern THOUSANDS = Pattern.compile("[-+]?[1-9]\\d{0,2},\\d{3}");

  private ByteBuffer values = ByteBuffer.allocate(1 << 12);
  private @Nullable String point;
  private @Nullable String comma;
  private boolean commaIsDecimal;
  private long wholeNumbers;

  /** Rounds to the nearest double, unless the mode is FLOOR or CEILING. */
  void add(Row row, int column, RoundingMode mode) {
    if (!values.hasRemaining()) {
      if (4L * values.capacity() > Limits.READING_BYTES) {
        throw new Refusal(
            "at "
                + row
                + " the numbers no longer fit in memory; save them as .npy, or split the file");
      }
      values = ByteBuffer.allocate(2 * values.capacity()).put(values.flip());
    }
    values.putDouble(value(row, column, mode));
  }

  /** Returns the number that was added so many before the last. */
  double last(int before) {
    return values.getDouble(values.position() - (before + 1) * Double.BYTES);
  }

  private double value(Row row, int column, RoundingMode mode) {
    String cell = column < row.cells().size() ? row.cells().get(column) : "";
    String plain = CellText.plainNumber(cell);
    if (plain == null) {
      if (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")) {
        return cell.equalsIgnoreCase("true") ? 1 : 0;
      }
      throw new Refusal(
          cell.isEmpty()
              ? row + ", column " + (column + 1) + " is empty"
              : at(row, column) + " is not a number such as 0.25 or -1e-3");
    }
    noteMark(row, column, plain);
    String text = plain.replace(',', '.').replace('\u2212', '-');
    double nearest = Double.parseDouble(text);
    if (Double.isInfinite(nearest)) {
      throw new Refusal(at(row, column) + " is too large");
    }
    if (mode == RoundingMode.HALF_EVEN) {
      return nearest;
    }
    int side;
    try {
      side = new BigDecimal(nearest).compareTo(new BigDecimal(text));
    } catch (NumberFormatException e) {
      throw new Refusal(at(row, column) + " has too long an exponent", e);
    }
    if (mode == RoundingMode.FLOOR) {
      return side > 0 ? Math.nextDown(nearest) : nearest;
    }
    return side < 0 ? Math.nextUp(nearest) : nearest;
  }

  /** Returns how many of the numbers so far were written without a decimal mark. */
  long wholeNumbers() {
    return wholeNumbers;
  }

  /** Returns all the numbers as rows, unless a point or a comma among them may mark thousands. */
  NumberArray matrix(int width) {
    if (comma != null && point != null) {
      throw new Refusal(
          comma + " has a comma, but " + point + " has a point; write decimals with a point");
    }
    if (comma != null && !commaIsDecimal) {
      throw new Refusal(
          comma + " has a comma that may mark thousands; write decimals with a point");
    }
    int rows = values.position() / Double.BYTES / width;
    return NumberArray.ofDoubles(values.flip(), List.of(rows, width));
  }

  private void noteMark(Row row, int column, String cell) {
    if (cell.indexOf('.') >= 0) {
      point = point == null ? at(row, column) : point;
    } else if (cell.indexOf(',') >= 0) {
      comma = comma == null ? at(row, column) : comma;
      commaIsDecimal = commaIsDecimal || !THOUSANDS.matcher(cell).matches();
    } else {
      wholeNumbers++;
    }
  }

  private static String at(Row row, int column) {
    return row + ", column " + (column + 1) + ": " + Names.quoted(row.cells().get(column));
  }
}
