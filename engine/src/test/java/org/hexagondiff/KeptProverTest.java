package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A pair keeps its working memory from sample to sample, where regions have parameters too. */
class KeptProverTest {
  private static final Options OPTIONS = Options.defaults().withMaxSubproblems(4);

  @ParameterizedTest
  @CsvSource({
    "cnn_fp16w, 0.05, 0, false",
    "cnn_fp16w, 0, 0.1, true",
    "mlp_qdq_tensor, 0.05, 0.1, true",
    "mlp_tanh_fp16w, 0.05, 0.1, false"
  })
  void noSampleLeavesATraceOnTheNext(String name, double shift, double scale, boolean clips) {
    NetworkPair kept = Testdata.pair(name);
    List<Region> regions = regions(name, shift, scale, clips, 3);
    for (int k : new int[] {0, 1, 2, 0}) {
      Result fresh = Testdata.pair(name).bound(regions.get(k), Norm.LINF, 0, OPTIONS);
      Result warm = kept.bound(regions.get(k), Norm.LINF, 0, OPTIONS);
      assertEquals(fresh.outputs(), warm.outputs());
      assertArrayEquals(fresh.worst().orElseThrow().input(), warm.worst().orElseThrow().input());
    }
  }

  @ParameterizedTest
  @CsvSource({"0.01, 0, false", "0, 0.01, false", "0.01, 0.01, true"})
  void laterSamplesAllocateLittle(double shift, double scale, boolean clips) {
    NetworkPair pair = Testdata.pair("cnn_fp16w");
    List<Region> regions = regions("cnn_fp16w", shift, scale, clips, 20);
    allocated(Testdata.pair("cnn_fp16w"), regions.get(0));
    long first = allocated(pair, regions.get(0));
    long[] later = regions.stream().mapToLong(region -> allocated(pair, region)).sorted().toArray();
    long median = later[later.length / 2];
    assertTrue(8 * median < first, median + " bytes, against " + first + " at first");
  }

  private static long allocated(NetworkPair pair, Region region) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    assertEquals(Verdict.EQUIVALENT, pair.verify(region, Property.epsilon(1), OPTIONS).verdict());
    return threads.getCurrentThreadAllocatedBytes() - before;
  }

  /** Around samples that have their zeros and ones in different places, as images do. */
  private static List<Region> regions(
      String name, double shift, double scale, boolean clips, int count) {
    int size = Testdata.network(name, "first").inputSize();
    Neighbourhood moves = Neighbourhood.none().withShift(shift).withScale(scale);
    SplittableRandom random = new SplittableRandom(1);
    return Stream.generate(() -> random.doubles(size, -0.5, 1.5))
        .map(values -> values.map(x -> (float) Math.max(0, Math.min(1, x))).toArray())
        .map((clips ? moves.withClip(0, 1) : moves)::around)
        .limit(count)
        .toList();
  }
}
