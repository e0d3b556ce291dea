package org.hexagondiff.app.batch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.hexagondiff.onnx.Wire;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileDigestsTest {
  @Test
  void aModelsDigestCoversItsExternalWeights(@TempDir Path folder) throws IOException {
    Wire.Tensor.Builder weights =
        Wire.Tensor.newBuilder()
            .setLocation(1)
            .addExternal(Wire.Entry.newBuilder().setKey("location").setValue("weights.bin"));
    Wire.Model model =
        Wire.Model.newBuilder().setGraph(Wire.Graph.newBuilder().addInitializer(weights)).build();
    Path file = Files.write(folder.resolve("model.onnx"), model.toByteArray());
    assertTrue(new FileDigests().ofModel(file).contains(FileDigests.UNREADABLE));
    Files.writeString(folder.resolve("weights.bin"), "1234");
    String before = new FileDigests().ofModel(file);
    Files.writeString(folder.resolve("weights.bin"), "1235");
    assertNotEquals(before, new FileDigests().ofModel(file));
    Files.writeString(folder.resolve("weights.bin"), "1234");
    assertEquals(before, new FileDigests().ofModel(file));
  }
}
