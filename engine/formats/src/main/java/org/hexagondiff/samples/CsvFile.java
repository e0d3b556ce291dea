package org.hexagondiff.samples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.hexagondiff.graph.Refusal;

/** Bytes to text and text to cells, for every CSV file that is read. Faults are refusals. */
public final class CsvFile {
  /** A record that is not blank, with the number of its last line. Its cells are stripped. */
  public record Line(long number, List<String> cells) {}

  private CsvFile() {}

  /** Reads a file's text, which is UTF-8 with or without a byte-order mark. */
  public static String text(Path file, int maxMegabytes) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes((maxMegabytes << 20) + 1);
      if (bytes.length > maxMegabytes << 20) {
        throw new Refusal("the file may be at most " + maxMegabytes + " MB; split it into several");
      }
      return text(bytes, bytes.length);
    }
  }

  /** Decodes the first bytes of an array in the same way. */
  public static String text(byte[] bytes, int length) throws IOException {
    InputStream in = withoutMark(new ByteArrayInputStream(bytes, 0, length));
    try (Reader reader = new InputStreamReader(in, UTF_8.newDecoder())) {
      return IOUtils.toString(reader);
    } catch (CharacterCodingException e) {
      throw new Refusal("not UTF-8 text; save it as \"CSV UTF-8\"", e);
    }
  }

  /** Splits text into its records, and leaves out those whose cells are all empty. */
  public static List<Line> lines(String text, char delimiter) {
    CSVFormat format =
        CSVFormat.DEFAULT.builder().setDelimiter(delimiter).setIgnoreSurroundingSpaces(true).get();
    List<Line> lines = new ArrayList<>();
    try (CSVParser parser = CSVParser.parse(text, format)) {
      for (CSVRecord record : parser) {
        String[] cells = record.values();
        boolean blank = true;
        for (int i = 0; i < cells.length; i++) {
          cells[i] = cells[i].replace('\u00a0', ' ').strip();
          blank &= cells[i].isEmpty();
        }
        if (!blank) {
          lines.add(new Line(parser.getCurrentLineNumber(), List.of(cells)));
        }
      }
    } catch (IOException | UncheckedIOException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      throw new Refusal("not valid CSV: " + cause.getMessage(), e);
    }
    return lines;
  }

  /**
   * Returns whether the cells are a header again, as where two files and their marks were joined.
   */
  public static boolean repeats(List<String> cells, List<String> header) {
    return cells.size() == header.size()
        && cells.subList(1, cells.size()).equals(header.subList(1, cells.size()))
        && List.of(header.get(0), "\uFEFF" + header.get(0))
            .contains(cells.get(0).replace("\"", ""));
  }

  /** Opens a file of numbers, in which only a column's name can suffer from another encoding. */
  static BufferedReader open(Path file) throws IOException {
    return new BufferedReader(
        new InputStreamReader(withoutMark(Files.newInputStream(file)), UTF_8));
  }

  private static InputStream withoutMark(InputStream in) throws IOException {
    return BOMInputStream.builder().setInputStream(in).get();
  }
}
