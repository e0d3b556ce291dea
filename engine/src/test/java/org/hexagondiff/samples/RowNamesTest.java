package org.hexagondiff.samples;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.ModelPort;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranges whose rows are named in comments: speed is up to 120, and angle up to 3. */
class RowNamesTest {
  private static final List<ModelPort> INPUTS = List.of(input("speed"), input("angle"));

  @TempDir Path folder;

  private static ModelPort input(String name) {
    return new ModelPort(name, "float32", List.of(1), ModelPort.Use.FREE, List.of());
  }

  private double[] highs(String text) throws IOException {
    Path file = Files.writeString(folder.resolve("ranges.csv"), text.replace('/', '\n'));
    return SampleFiles.ranges(file, INPUTS)[1];
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# angle/0,3/# speed/0,120",
        "low,high/#Angle/# measured/0,3/# Speed/0,120",
        "low,high,note/0,3,# angle/0,120,#speed",
        "# speed (kmh)/0,120/# the angle, in radians/0,3",
        "# rows: speed, angle/0,120/0,3",
        "# angle and speed/name,low,high/angle,0,3/speed,0,120"
      })
  void rowsGoByTheirNames(String text) throws IOException {
    assertArrayEquals(new double[] {120, 3}, highs(text));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# angle/0,3/0,120",
        "# angle (rad)/0,3/# speed (kmh)/0,120",
        "# limits of angle./0,3/# limits of speed./0,120",
        "# rows: angle, speed/0,3/0,120",
        "0,3/# angle/0,120/# speed",
        "0,3 # angle/0,120 # speed",
        "0,3,# angle/0,120,# speed",
        "low high/0 3 # angle/0 120 # speed",
        "low,high/0,3,# angle/0,120,# speed",
        "low,high,note/0,3,the angle/0,120,the speed"
      })
  void anotherOrderIsNeverTakenByPlace(String text) {
    assertThrows(Refusal.class, () -> highs(text));
  }
}
