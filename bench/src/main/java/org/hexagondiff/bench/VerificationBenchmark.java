package org.hexagondiff.bench;

import java.util.concurrent.TimeUnit;
import org.hexagondiff.NetworkPair;
import org.hexagondiff.Options;
import org.hexagondiff.Property;
import org.hexagondiff.Region;
import org.hexagondiff.Result;
import org.hexagondiff.Verdict;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.Warmup;

/** A whole proof on a prepared pair, through the public API, with the default options. */
@Warmup(iterations = 5, time = 1, timeUnit = TimeUnit.SECONDS)
public class VerificationBenchmark extends Defaults {
  /** A pair in {@code testdata}, and an epsilon that holds on its box. */
  @Param({"mlp_relu_fp16w:0.004", "mlp_tanh_fp16w:0.005", "cnn_fp16w:0.47"})
  public String question;

  private NetworkPair pair;
  private Region region;
  private Property property;

  @Setup
  public void prepare(KernelChoice kernels) {
    int colon = question.indexOf(':');
    String folder = question.substring(0, colon);
    pair = Checkout.pair(folder);
    region = Checkout.box(folder);
    property = Property.epsilon(Double.parseDouble(question.substring(colon + 1)));
  }

  @Benchmark
  public Result verify() {
    Result result = pair.verify(region, property, Options.defaults());
    if (result.verdict() != Verdict.EQUIVALENT) {
      throw new IllegalStateException(question + " was not proved: " + result);
    }
    return result;
  }
}
