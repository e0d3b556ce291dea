package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Limits, cancelling and threads, as a program that embeds the engine meets them. */
class CallsTest {
  private static final String TANH = "mlp_tanh_fp16w";
  private static final NetworkPair PAIR = Testdata.pair(TANH);
  private static final Region BOX = Testdata.region(TANH, "box");

  /** Some input of the box differs by this much in float64. */
  private static final double KNOWN = 0.001085;

  private static Result endless(Options options) {
    return PAIR.bound(BOX, Norm.LINF, 0, options);
  }

  private static void assertStopped(Reason reason, Result result) {
    assertEquals(Verdict.UNKNOWN, result.verdict());
    assertEquals(reason, result.reason().orElseThrow());
    assertTrue(result.bound().orElse(Double.POSITIVE_INFINITY) >= KNOWN, result.toString());
  }

  @Test
  void theSubproblemLimitIsExact() {
    for (int threads = 1; threads <= 3; threads++) {
      Result result = endless(Options.defaults().withThreads(threads).withMaxSubproblems(50));
      assertStopped(Reason.SUBPROBLEM_LIMIT, result);
      assertEquals(50, result.subproblems());
    }
  }

  @Test
  void aTimeoutAtAnyMomentLeavesABoundThatHolds() {
    for (int micros = 0; micros < 20_000; micros = 2 * micros + 20) {
      Options options = Options.defaults().withThreads(2);
      assertStopped(Reason.TIMEOUT, endless(options.withTimeout(Duration.ofNanos(1000L * micros))));
    }
  }

  @Test
  void aCancelKeepsTheBoundSoFar() {
    Cancellation token = new Cancellation();
    Options options = Options.defaults().withCancellation(token);
    Result result = endless(options.withListener(progress -> token.cancel()));
    assertStopped(Reason.CANCELLED, result);
    assertTrue(result.bound().isPresent());
    assertEquals(0, endless(options).subproblems());
  }

  @Test
  void anInterruptCancelsAndStaysSet() {
    Result result =
        endless(Options.defaults().withListener(progress -> Thread.currentThread().interrupt()));
    assertTrue(Thread.interrupted());
    assertStopped(Reason.CANCELLED, result);
  }

  @Test
  void concurrentCallsGiveTheResultOfOneAlone() {
    Options options = Options.defaults().withMaxSubproblems(30);
    List<Difference> alone = endless(options).outputs();
    List<CompletableFuture<Result>> calls =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> endless(options), task -> new Thread(task).start()))
            .limit(4)
            .toList();
    for (CompletableFuture<Result> call : calls) {
      assertEquals(alone, call.join().outputs());
    }
  }

  @Test
  void aNetworkEqualsItselfAtOnce() {
    for (String name : List.of(TANH, "mlp_qdq_tensor", "cnn_fp16w")) {
      NetworkPair same =
          NetworkPair.prepare(Testdata.network(name, "second"), Testdata.network(name, "second"));
      for (Property property : List.of(Property.top1(), Property.epsilon(0))) {
        Result result = same.verify(Testdata.region(name, "box"), property, Options.defaults());
        assertEquals(Verdict.EQUIVALENT, result.verdict());
        // Codes are computed by the standard, and by onnxruntime on each kind of CPU.
        assertEquals(name.contains("qdq") ? 3 : 1, result.subproblems(), name);
      }
    }
  }

  @Test
  void confidenceIsProvedWherePlainTopOneFails() {
    NetworkPair pair = Testdata.pair("mlp_weight_int8");
    Region edge = Testdata.region("mlp_weight_int8", "edge");
    Options options = Options.defaults().withMaxSubproblems(1000);
    assertEquals(Verdict.DIFFERENT, pair.verify(edge, Property.top1(), options).verdict());
    assertEquals(Verdict.EQUIVALENT, pair.verify(edge, Property.top1(0.9), options).verdict());
  }
}
