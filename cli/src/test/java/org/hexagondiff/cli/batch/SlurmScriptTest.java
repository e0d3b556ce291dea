package org.hexagondiff.cli.batch;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The words that a task of the job array hands to the launcher. */
@DisabledOnOs(OS.WINDOWS)
class SlurmScriptTest {
  @ParameterizedTest
  @CsvSource({
    "--timeout=9, --resume --counterexamples out/counterexamples --threads 4 --timeout=9",
    "--threads 2, --resume --counterexamples out/counterexamples --threads 2",
    "--resume --threads=2 --counterexamples c, --resume --threads=2 --counterexamples c"
  })
  void theUsersOptionsReplaceTheScripts(String given, String passed) throws Exception {
    List<String> command =
        new ArrayList<>(List.of("sh", "../slurm/batch.sbatch", "list.csv", "out"));
    command.addAll(List.of(given.split(" ")));
    ProcessBuilder task = new ProcessBuilder(command).redirectErrorStream(true);
    task.environment()
        .putAll(
            Map.of(
                "HEXAGONDIFF",
                "echo",
                "SLURM_ARRAY_TASK_ID",
                "2",
                "SHARDS",
                "3",
                "SLURM_CPUS_PER_TASK",
                "4"));
    assertEquals(
        "batch list.csv --shard 2/3 --out out/shard-2-of-3.csv " + passed + "\n",
        new String(task.start().getInputStream().readAllBytes(), StandardCharsets.UTF_8));
  }
}
