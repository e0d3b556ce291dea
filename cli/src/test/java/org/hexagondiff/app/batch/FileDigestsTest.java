package org.hexagondiff.app.batch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

public class FileDigestsTest {
  /** Writes a model whose only initialiser lies in {@code weights.bin}. */
  public static Path writeModel(Path folder) throws IOException {
    String location = field(1, "location") + field(2, "weights.bin");
    return Files.writeString(folder.resolve("model.onnx"), field(7, field(5, field(13, location))));
  }

  /** A short field of a protobuf message. */
  private static String field(int number, String value) {
    return "" + (char) (8 * number + 2) + (char) value.length() + value;
  }

  @Test
  void aModelsDigestCoversItsExternalWeights(@TempDir Path folder) throws IOException {
    Path file = writeModel(folder);
    assertTrue(new FileDigests().ofModel(file).contains(FileDigests.UNREADABLE));
    Files.writeString(folder.resolve("weights.bin"), "1234");
    String before = new FileDigests().ofModel(file);
    Files.writeString(folder.resolve("weights.bin"), "1235");
    assertNotEquals(before, new FileDigests().ofModel(file));
    Files.writeString(folder.resolve("weights.bin"), "1234");
    assertEquals(before, new FileDigests().ofModel(file));
  }
}
