package org.hexagondiff.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
  @Test
  void shorterTextCoversLongerAndClearingLeavesNothing() {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    ProgressLine line =
        new ProgressLine(new PrintStream(err, true, UTF_8), ProgressLine.Mode.SHOWN);
    line.draw("a\nb c");
    line.draw("de");
    line.clear();
    line.clear();
    assertEquals("\ra b c\rde   \r  \r", err.toString(UTF_8));
  }
}
