package org.hexagondiff.bench;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.hexagondiff.Cancellation;
import org.hexagondiff.NetworkPair;
import org.hexagondiff.Norm;
import org.hexagondiff.Options;
import org.hexagondiff.Property;
import org.hexagondiff.Region;
import org.hexagondiff.Result;
import org.hexagondiff.kernel.Kernels;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** What a program that embeds the engine sees of single calls on a prepared pair. */
@BenchmarkMode(Mode.SampleTime)
@Warmup(iterations = 5, time = 1, timeUnit = TimeUnit.SECONDS)
public class LatencyBenchmark extends Defaults {
  private static final Property EASY = Property.epsilon(0.01);
  private static final Options FIVE_MILLISECONDS =
      Options.defaults().withTimeout(Duration.ofMillis(5));

  /** The README's pair, and one whose interval takes far longer to close than any limit here. */
  @State(Scope.Thread)
  public static class Pairs {
    private final NetworkPair easy = Checkout.pair("mlp_relu_fp16w");
    private final Region easyBox = Checkout.box("mlp_relu_fp16w");
    private final NetworkPair hard = Checkout.pair("mlp_tanh_fp16w");
    private final Region hardBox = Checkout.box("mlp_tanh_fp16w");

    @Setup
    public void compile() {
      Kernels.warmUp();
    }

    Result endless(Options options) {
      return hard.bound(hardBox, Norm.LINF, 0, options);
    }
  }

  /** A search on another thread, a few milliseconds in. */
  @State(Scope.Thread)
  public static class Running {
    private Cancellation cancellation;
    private CompletableFuture<Result> result;

    @Setup(Level.Invocation)
    public void start(Pairs pairs) {
      cancellation = new Cancellation();
      Options options = Options.defaults().withCancellation(cancellation);
      result = CompletableFuture.supplyAsync(() -> pairs.endless(options));
      LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(2_000_000, 8_000_000));
    }
  }

  @Benchmark
  public Result call(Pairs pairs) {
    return pairs.easy.verify(pairs.easyBox, EASY, Options.defaults());
  }

  /** What is over five milliseconds is the delay. */
  @Benchmark
  public Result deadline(Pairs pairs) {
    return pairs.endless(FIVE_MILLISECONDS);
  }

  @Benchmark
  public Result cancel(Running running) {
    running.cancellation.cancel();
    return running.result.join();
  }
}
