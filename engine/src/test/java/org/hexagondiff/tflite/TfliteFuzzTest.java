package org.hexagondiff.tflite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.hexagondiff.InferenceRuntime;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.LoadOptions;
import org.hexagondiff.Network;
import org.junit.jupiter.api.Test;

/** Any bytes are either refused in one line or become a graph that runs. */
class TfliteFuzzTest {
  private static final int[] WORDS = {
    0,
    1,
    -1,
    2,
    3,
    4,
    7,
    -2,
    255,
    1 << 16,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE,
    0x7FC00000,
    0x7F800000
  };
  private static final List<InferenceRuntime> RUNTIMES =
      List.of(InferenceRuntime.LITERT, InferenceRuntime.XNNPACK, InferenceRuntime.MICRO);

  /** {@code -Dmutants=N} tries more. */
  @Test
  void mutantsAreRefusedOrRun() {
    List<Recording> seeds = new ArrayList<>(Recording.of("operators.zip"));
    seeds.addAll(Recording.of("keras.zip"));
    // These work out tables of 65,536 codes, which takes long and has few ways to go wrong.
    seeds.removeIf(
        seed ->
            seed.name()
                .matches("(UNIDIRECTIONAL.*-int8|(SOFTMAX|LOGISTIC|TANH|.*RELU.*)-int16).*"));
    Random random = new Random(1);
    int count = Integer.getInteger("mutants", 1500);
    int loaded = 0;
    Set<String> crashes = new TreeSet<>();
    for (int i = 0; i < count; i++) {
      Recording seed = seeds.get(random.nextInt(seeds.size()));
      try {
        loaded += loads(mutant(seed.model(), random), RUNTIMES.get(i % RUNTIMES.size())) ? 1 : 0;
      } catch (RuntimeException crash) {
        List<StackTraceElement> frames =
            Arrays.stream(crash.getStackTrace())
                .filter(f -> f.getClassName().startsWith("org.hexagondiff"))
                .limit(3)
                .toList();
        crashes.add(crash.getClass().getSimpleName() + " at " + frames);
      }
    }
    crashes.forEach(System.out::println);
    assertEquals(0, crashes.size(), "crashes, which are printed");
    assertTrue(loaded > count / 10 && loaded < count * 9 / 10, loaded + " loaded");
  }

  /** Small words are shapes, indices, options and offsets, so those are changed most. */
  private static byte[] mutant(byte[] model, Random random) {
    byte[] bytes =
        Arrays.copyOf(
            model, random.nextInt(30) == 0 ? 8 + random.nextInt(model.length - 8) : model.length);
    ByteBuffer words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
      int at = random.nextInt(bytes.length / 4) * 4;
      for (int tries = random.nextInt(8);
          tries > 0 && Math.abs((long) words.getInt(at)) > 16;
          tries--) {
        at = random.nextInt(bytes.length / 4) * 4;
      }
      switch (random.nextInt(4)) {
        case 0 -> words.putInt(at, words.getInt(at) + random.nextInt(5) - 2);
        case 1 ->
            words.put(
                at + random.nextInt(4), (byte) random.nextInt(random.nextBoolean() ? 12 : 256));
        default -> words.putInt(at, WORDS[random.nextInt(WORDS.length)]);
      }
    }
    return bytes;
  }

  private static boolean loads(byte[] bytes, InferenceRuntime runtime) {
    Network network;
    try {
      network = Network.load(bytes, LoadOptions.defaults().withRuntime(runtime));
    } catch (InvalidInputException refusal) {
      assertEquals(1, refusal.getMessage().lines().count(), refusal.getMessage());
      return false;
    }
    int outputs = network.outputShape().stream().reduce(1, Math::multiplyExact);
    assertEquals(outputs, network.evaluate(new double[network.inputSize()]).length);
    return true;
  }
}
