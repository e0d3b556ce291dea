package org.hexagondiff.onnx;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.hexagondiff.Diff;
import org.hexagondiff.DiffOptions;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.ModelSource;
import org.hexagondiff.Network;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Any file is either refused in one line or becomes a graph that runs. Also a Jazzer target. */
public class OnnxFuzzTest {
  private static final class Scratch {
    static final Path FILE = create();

    private static Path create() {
      try {
        Path file = Files.createTempFile("fuzz", ".onnx");
        file.toFile().deleteOnExit();
        return file;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  public static void fuzzerTestOneInput(FuzzedDataProvider data) throws IOException {
    loads(Files.write(Scratch.FILE, new Mutator(bound -> data.consumeInt(0, bound - 1)).next()));
  }

  @Test
  void mutantsAreRefusedOrRun(@TempDir Path folder) throws IOException {
    Mutator mutator = new Mutator(new Random(1)::nextInt);
    int loaded = 0;
    for (int i = 0; i < 1500; i++) {
      loaded += loads(Files.write(folder.resolve("mutant.onnx"), mutator.next())) ? 1 : 0;
    }
    assertTrue(loaded > 150 && loaded < 1350, loaded + " loaded");
  }

  /** A diff reads what a proof refuses, so damage reaches further into it. */
  @Test
  void mutantsAreRefusedOrLikeThemselves() {
    Mutator mutator = new Mutator(new Random(2)::nextInt);
    int compared = 0;
    for (int i = 0; i < Integer.getInteger("mutants", 300); i++) {
      ModelSource mutant = ModelSource.of("mutant", mutator.next());
      try {
        Diff diff = Diff.of(mutant, mutant, DiffOptions.defaults());
        assertNotEquals(Diff.Verdict.CHANGED, diff.verdict(), diff::toString);
        compared++;
      } catch (InvalidInputException refusal) {
        assertEquals(1, refusal.getMessage().lines().count(), refusal.getMessage());
      }
    }
    assertTrue(compared > 100, compared + " compared");
  }

  static boolean loads(Path file) {
    Network network;
    try {
      network = Network.load(file);
    } catch (InvalidInputException refusal) {
      assertEquals(1, refusal.getMessage().lines().count(), refusal.getMessage());
      return false;
    }
    int outputs = network.outputShape().stream().reduce(1, Math::multiplyExact);
    assertEquals(outputs, network.evaluate(new double[network.inputSize()]).length);
    return true;
  }
}
