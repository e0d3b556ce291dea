package org.hexagondiff.app.batch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.hexagondiff.InvalidInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartFileTest {
  @TempDir Path folder;

  @Test
  void readsTheFirstFormatWithEitherLineEndAndRefusesAnyCut() throws IOException {
    String text =
        """
        hexagondiff-part 1
        id part-1
        release 0.1.0
        question a1234b3199e22896fc3ccd327bf34bcc
        0 -input:24 +input:21
        checksum a034d562e4071de5
        """;
    Path file = folder.resolve("part.txt");
    PartFile read = PartFile.read(Files.writeString(file, text.replace("\n", "\r\n")));
    assertEquals(List.of("0 -input:24 +input:21"), read.part().write());
    read.write(file);
    assertEquals(text, Files.readString(file));
    for (int length = 0; length < text.length() - 1; length++) {
      Files.writeString(file, text.substring(0, length));
      assertThrows(InvalidInputException.class, () -> PartFile.read(file));
    }
  }
}
