package org.hexagondiff.cli;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.hexagondiff.NetworkPair;
import org.hexagondiff.Options;
import org.hexagondiff.Region;
import org.hexagondiff.Result;
import org.hexagondiff.Samples;
import org.hexagondiff.cli.report.History;
import org.hexagondiff.cli.samples.Neighbourhood;
import org.hexagondiff.cli.shell.ProgressLine;
import org.hexagondiff.cli.shell.Terminal;

/** Asks one question about every sample's box, several at a time, and reports in order. */
record SampleRuns(NetworkPair pair, Asked question, Samples samples, Neighbourhood neighbourhood) {
  /** How far the workers may run ahead of a slow sample; each waiting result holds its box. */
  private static final int MAX_WAITING = 256;

  /** After Ctrl-C, the samples that have not begun are left out. */
  void runAll(
      Options options, int threads, Terminal terminal, SampleTally tally, SampleOutput output)
      throws IOException {
    // Most boxes need no split, and then a thread for each is quicker than all threads on one.
    int workers = Math.min(threads, samples.count());
    Options each = options.withThreads(threads / workers);
    ExecutorService pool = Executors.newFixedThreadPool(workers);
    try {
      Queue<CompletableFuture<Optional<Run>>> waiting = new ArrayDeque<>();
      int submitted = 0;
      for (int sample = 0; sample < samples.count(); sample++) {
        while (submitted < samples.count() && waiting.size() < workers + MAX_WAITING) {
          int next = submitted++;
          waiting.add(CompletableFuture.supplyAsync(() -> run(next, each, terminal), pool));
        }
        Optional<Run> run = await(waiting.remove());
        if (run.isPresent()) {
          tally.add(sample, run.get());
          output.sample(sample, run.get());
        }
      }
    } finally {
      pool.shutdownNow();
    }
  }

  private Optional<Run> run(int sample, Options options, Terminal terminal) {
    if (terminal.cancellation().isCancelled()) {
      return Optional.empty();
    }
    String prefix = "sample " + sample + " of " + samples.count() + ": ";
    History history =
        new History(progress -> terminal.progress().show(prefix + ProgressLine.describe(progress)));
    Region box = neighbourhood.of(samples.get(sample));
    Result result = question.ask(pair, box, options.withListener(history));
    return Optional.of(new Run(Optional.of(box), result, question.answer(result), history));
  }

  private static Optional<Run> await(CompletableFuture<Optional<Run>> run) {
    try {
      return run.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
