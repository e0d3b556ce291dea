package org.hexagondiff.cli;

import static org.hexagondiff.cli.Cli.onBox;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class BlameCommandTest {
  private static final List<Object> BLAME =
      List.of("blame", onBox("mlp_weight_int8"), "--threads 1 --max-subproblems 1");

  @Test
  void textJsonAndReportGiveOneRanking(@TempDir Path folder) throws IOException {
    Cli.Node json = Cli.run(BLAME, "--json").exits(0).json();
    List<Cli.Node> culprits = json.get("culprits").items();
    assertEquals(3, culprits.size());
    assertEquals(1, culprits.stream().mapToDouble(each -> each.number("share")).sum(), 1e-9);
    assertTrue(culprits.stream().allMatch(each -> each.number("found") <= each.number("bound")));
    String name = culprits.get(0).text("name");
    Path report = folder.resolve("report.html");
    Cli.run(BLAME, "--report", report)
        .exits(0)
        .prints("is due to " + name, "share (estimate)", "bound (proved)");
    assertTrue(Files.readString(report).contains("<td class=name>" + name));
  }

  @Test
  void aPropertyGivesTheNodesToKeep(@TempDir Path folder) throws IOException {
    Cli.Node json = Cli.run(BLAME, "--epsilon 0.0001 --json").exits(0).json();
    assertEquals(3, json.get("keep").items().size());
    assertEquals("proved", json.text("keep_status"));
    assertEquals(13_864, json.number("keep_bytes"));
    Path report = folder.resolve("report.html");
    Cli.run(BLAME, "--epsilon 0.0001 --report", report)
        .exits(0)
        .prints("keep = [\"/", "not for a runtime");
    assertTrue(Files.readString(report).contains("Nodes to keep in float"));
    Cli.run(BLAME, "--top-1").exits(0).prints("keep = []", "as it is");
    Cli.run(BLAME, "--confidence 0.9").exits(2);
    Cli.run("blame", onBox("mlp_distilled"), "--epsilon 0.01 --max-subproblems 1")
        .exits(3)
        .prints("no nodes to keep", "is unexplained");
  }

  @Test
  void keepHasTheNamesThatTheDynamicQuantiserKnows() {
    Cli.run("blame", onBox("mlp_dynamic_quant"), "--epsilon 0.001 --max-subproblems 1 --json")
        .exits(0)
        .prints("\"node\":\"/0/Gemm\"", "\"/0/Gemm_MatMul\"");
  }

  @Test
  void cancelledRunRanksNothing() {
    Cli.cancelled(BLAME).exits(3).prints("unknown: stopped");
  }
}
