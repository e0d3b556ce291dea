package org.hexagondiff.bench;

import java.io.IOException;
import java.nio.file.Files;
import org.hexagondiff.Diff;
import org.hexagondiff.DiffOptions;
import org.hexagondiff.ModelSource;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** A whole diff from bytes in memory: reading both models, lining them up and running them. */
public class DiffBenchmark extends Defaults {
  /** A folded copy, a quantised one, and a transformer with tokens pruned. */
  @Param({"cnn_ort_basic", "cnn_qdq_channel", "vit_pomt"})
  public String pair = "";

  private ModelSource first;
  private ModelSource second;

  @Setup
  public void read() throws IOException {
    first = source("first.onnx");
    second = source("second.onnx");
  }

  private ModelSource source(String name) throws IOException {
    return ModelSource.of(name, Files.readAllBytes(Checkout.testdata(pair + "/" + name)));
  }

  @Benchmark
  public Diff diff() {
    return Diff.of(first, second, DiffOptions.defaults());
  }
}
