package org.hexagondiff.samples;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Neighbourhood;
import org.hexagondiff.Network;
import org.hexagondiff.Region;
import org.hexagondiff.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables as other programs save them: each gives the same three samples, or names its fault. */
class SavedTablesTest {
  private static final Network TWO_INPUTS = Network.builder(2).relu().build();

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          pandas                | ,speed,angle/0,0.5,0.25/1,-0.5,0.75/2,0.125,-3.0
          pandas, from an array | ,0,1/7,0.5,0.25/3,-0.5,0.75/9,0.125,-3.0
          pandas, no header     | 0,0.5,0.25/1,-0.5,0.75/2,0.125,-3.0
          pandas, saved twice   | ,Unnamed: 0,a,b/0,0,0.5,0.25/1,1,-0.5,0.75/2,2,0.125,-3.0
          pandas, by date       | day,a,b/2025-01-01,0.5,0.25/2025-01-02,-0.5,0.75/2025-01-03,0.125,-3
          with labels           | a,b,label/0.5,0.25,1/-0.5,0.75,0/0.125,-3,1
          R, write.csv          | "","a","b","kind"/"1",0.5,0.25,"x"/"2",-0.5,0.75,"y"/"3",0.125,-3,"x"
          R, write.csv2         | "";"a";"b"/"1";0,5;0,25/"2";-0,5;0,75/"3";0,125;-3
          R, write.table        | "a" "b"/"1" 0.5 0.25/"2" -0.5 0.75/"3" 0.125 -3
          a spreadsheet         | sep=;/a;b;/5,00E-01;0,25;/-0,5;0,75;/0,125;-3;/;;
          two files joined      | a,b/0.5,0.25/a,b/-0.5,0.75/0.125,-3
          ids with a hash       | id,a,b/#1,0.5,0.25/# 2,-0.5,0.75/#x,0.125,-3/# the end
          named, out of order   | input_1,w,input_0/0.25,9,0.5/0.75,9,-0.5/-3,9,0.125
          NumPy's header        | # input1,input0/0.25,0.5/0.75,-0.5/-3,0.125
          comments              | # a,b/0.5,0.25/#0.1,0.2/-0.5,0.75/#last/0.125,-3
          """)
  void oneReadingFits(String origin, String text) throws IOException {
    assertArrayEquals(
        new double[][] {{0.5, 0.25}, {-0.5, 0.75}, {0.125, -3}},
        Samples.read(write(text), TWO_INPUTS).toArray(),
        origin);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0.5,0.25/#N÷A,0.75/1,2        | line 2, column 1: '#N/A'
          0.5,0.25/#N÷A,#N÷A            | line 2, column 1
          0.5,0.25/#N÷A                 | line 2, column 1
          0,5;0,25/#WERT!;0,75          | line 2, column 1
          0.5,0.25/####,0.75            | line 2, column 1
          0.5,0.25/#GETTING_DATA,,0.75  | line 2, column 1
          Na,Mg/0.5,Na                  | line 2, column 2
          1,234.5;2/1,234;2             | line 2, column 1: '1,234' has a comma
          1.234,5;2/1.234;2             | but line 2, column 1: '1.234' has a point
          1.234.5;2/1;2                 | '1.234.5' is not a number
          1,2/0.5,0.25                  | line 1 counts up from 1
          a,b/0.5,0.25/c,d/0.5,0.75     | line 3 is text
          My samples/a,b/0.5,0.25       | line 1 looks like a title
          My samples,/0.5,0.25          | line 1 looks like a title
          ,a/0,0.5/1,0.25/2,0.75        | beside the index column
          ,a,b/0,0.5,1/Total,0.5,1      | line 3 looks like a summary
          a,b,c/low,0.5,1/0.25,0.5,1    | line 3, column 1 is a number
          a,b,c/0.5,0.25,1/0.5,0.75,0   | remove any label or index column
          """)
  void whatMayLoseOrGainASampleIsRefused(String text, String cause) {
    assertRefused(cause, () -> Samples.read(write(text), TWO_INPUTS));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"-1,234,567.5\",0.25",
        "-1.234.567,5;0,25",
        "-1\u00a0234\u00a0567,5;0,25",
        "-1'234'567.5;0.25"
      })
  void thousandsBesideADecimalMarkHaveOneReading(String text) throws IOException {
    assertArrayEquals(
        new double[][] {{-1234567.5, 0.25}}, Samples.read(write(text), TWO_INPUTS).toArray());
  }

  @Test
  void aLineThatNumbersTheColumnsIsNeverASample() throws IOException {
    Network wide = Network.builder(64).relu().build();
    String pixels = "0,".repeat(63) + "16/";
    String fromOne = counting(1, 64);
    assertRefused("line 1 counts up", () -> Samples.read(write(fromOne + pixels), wide));
    assertRefused("line 2 counts up", () -> Samples.read(write(pixels + fromOne + pixels), wide));
    assertEquals(2, Samples.read(write((counting(0, 64) + pixels).repeat(2)), wide).count());
    Network narrow = Network.builder(4).relu().build();
    assertRefused("line 1 counts up", () -> Samples.read(write("0,1,2,3/4,5,6,7"), narrow));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "low,high/0.1,0.3/-1,2",
        "0.1,0.3/-1,2",
        "name;High;Low/a;0,3;0,1/b;2;-1",
        "unit,name,low,high/m,input[1],-1,2/s,input[0],0.1,0.3",
        ",min,max/speed,0.1,0.3/angle,-1,2"
      })
  void rangesRoundOutward(String text) throws IOException {
    Region box = Samples.readRanges(write(text), TWO_INPUTS);
    assertArrayEquals(new double[] {Math.nextDown(0.1), -1}, box.lower(0));
    assertArrayEquals(new double[] {Math.nextUp(0.3), 2}, box.upper(0));
  }

  @Test
  void badRangesNameTheirCause() {
    assertRefused(
        "line 3: low is above high",
        () -> Samples.readRanges(write("low,high/0,1/2,1"), TWO_INPUTS));
    assertRefused("but there are 1", () -> Samples.readRanges(write("low,high/0,1"), TWO_INPUTS));
    assertRefused(
        "no column named 'high'", () -> Samples.readRanges(write("low,top/0,1/0,1"), TWO_INPUTS));
  }

  @Test
  void radiiRoundUpInARowOrAColumn() throws IOException {
    for (String text :
        List.of("0.3,0", "radius/0.3/0", ",0/0,0.3/1,0", ",0/input_1,0/input_0,0.3")) {
      assertArrayEquals(new double[] {Math.nextUp(0.3), 0}, radii(text));
    }
    assertRefused("input 1", () -> Neighbourhood.none().withRadii(radii("0.5,-0.5")));
    assertRefused("2 rows of radii", () -> radii("0.5,0/0,0.5"));
  }

  private double[] radii(String text) throws IOException {
    return Samples.readRadii(write(text), TWO_INPUTS).asRadii();
  }

  private static String counting(int start, int count) {
    return IntStream.range(start, start + count)
        .mapToObj(Integer::toString)
        .collect(joining(",", "", "/"));
  }

  private Path write(String text) throws IOException {
    return Files.writeString(folder.resolve("s.csv"), text.replace('/', '\n').replace('÷', '/'));
  }

  private static void assertRefused(String cause, Executable action) {
    String message = assertThrows(InvalidInputException.class, action).getMessage();
    assertTrue(message.contains(cause), message);
  }
}
