package org.hexagondiff.app.batch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.app.ask.Flags;
import org.hexagondiff.app.batch.list.Instance;
import org.hexagondiff.app.batch.results.RowFingerprint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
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
  @Timeout(10)
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "it has no time of the last change")
  void aFingerprintCoversExternalWeightsEvenIfTheirTimeIsKept(@TempDir Path folder)
      throws IOException {
    Instance row = Instance.of("top1", new Flags().add("FIRST", writeModel(folder).toString()));
    Provenance provenance = new Provenance();
    assertTrue(provenance.unreadable(row).isPresent());
    Path weights = Files.writeString(folder.resolve("weights.bin"), "1234");
    FileTime time = Files.getLastModifiedTime(weights);
    RowFingerprint before = provenance.of(row);
    String version = provenance.version(row);
    provenance.requireVersion(row, version);
    // The clock of a file system may tick only every few milliseconds.
    do {
      Files.setLastModifiedTime(Files.writeString(weights, "1235"), time);
    } while (provenance.version(row).equals(version));
    assertNotEquals(before, provenance.of(row));
    Files.writeString(weights, "1234");
    assertEquals(before, new Provenance().of(row));
    assertThrows(InvalidInputException.class, () -> provenance.requireVersion(row, version));
  }
}
