package org.hexagondiff.cli.batch;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.hexagondiff.app.batch.results.ResultRow;
import org.hexagondiff.app.batch.results.ResultsFile;
import org.hexagondiff.app.batch.results.RowVerdict;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** Saving, resuming and merging. The rows name no real files, so each new one ends as an error. */
class ResultsFileTest {
  private static final String HEADER = "id,first,second,spec,property,expected\n";
  private static final String LIST =
      HEADER + "a,f,g,s,top1,equivalent\n\"b,é\",f,g,s,top1,\nc,f,g,s,top1,open\n";
  private static final String SIX_COLUMNS = "id,verdict,seconds,subproblems,bound,found\n";

  @TempDir Path folder;
  private Path list;
  private Path out;

  @BeforeEach
  void writeList() throws IOException {
    list = write("list.csv", LIST);
    out = folder.resolve("out.csv");
  }

  @Test
  void resumesAfterACut() throws IOException {
    assertEquals(2, Invocation.of("batch", list, "--out", out).code());
    assertEquals(List.of("a", "b,é", "c"), Invocation.column(out, "id"));
    byte[] whole = Files.readAllBytes(out);
    for (int length = 0; length <= whole.length; length++) {
      boolean awkward =
          length == 0
              || whole[length - 1] < 0
              || whole[length - 1] == '\n'
              || whole[length] == '\n';
      if (!awkward && length % 29 != 0) {
        continue;
      }
      Files.write(out, Arrays.copyOf(whole, length));
      Invocation.of("batch", list, "--out", out, "--resume");
      assertArrayEquals(whole, Files.readAllBytes(out), "cut at " + length);
    }
  }

  @Test
  void keepsTheColumnsOfTheFileAndAddsThoseThatItLacks() throws IOException {
    write("out.csv", "\uFEFFverdict;id;seconds;subproblems;bound;found;new\r\n");
    Invocation.of("batch", list, "--out", out, "--resume");
    List<String> lines = Files.readAllLines(out);
    assertTrue(lines.get(0).startsWith("verdict;id;seconds;subproblems;bound;found;new;expected;"));
    assertTrue(lines.get(0).endsWith(";fingerprint"));
    assertTrue(lines.get(2).startsWith("error;b,é;;;;;;"), lines.get(2));
  }

  @Test
  void stopsWhenAnEditorReplacesOrRewritesTheFile() throws IOException {
    ResultRow row = new ResultRow(RowVerdict.ERROR, Map.of("id", "a", "verdict", "error"));
    for (boolean inPlace : new boolean[] {true, false}) {
      Files.deleteIfExists(out);
      try (ResultsFile results = ResultsFile.resume(out)) {
        results.start(List.of());
        results.append(row);
        String edited = inPlace ? SIX_COLUMNS : Files.readString(out);
        if (!inPlace) {
          Files.move(out, folder.resolve("backup.csv"));
        }
        write("out.csv", edited);
        assertThrows(IOException.class, () -> results.append(row));
        assertEquals(edited, Files.readString(out));
      }
    }
  }

  @Test
  void leavesAloneWhatItRefuses() throws IOException {
    assertUntouched("already exists; add --resume", SIX_COLUMNS, "-v");
    assertUntouched("not a results file", "notes without a line end", "--resume");
    assertUntouched("not a results file", LIST + "torn", "--resume");
    assertUntouched("'z' is not in", SIX_COLUMNS + "z,unknown,,,,\ntorn", "--resume");
    assertUntouched("line 2: not a row", SIX_COLUMNS + "a,equiv\nc,unknown,,,,\n", "--resume");
    assertUntouched("a second row", SIX_COLUMNS + "a,unknown,,,,\na,unknown,,,,\n", "--resume");
    assertUntouched("--junit would overwrite", SIX_COLUMNS, "--junit=" + out);
    assertUntouched("--junit would overwrite", SIX_COLUMNS, "--junit=" + list);
    for (String shard : List.of("0/2", "3/2", "1", "a/b", "1/")) {
      assertUntouched("--shard must be I/N", SIX_COLUMNS, "--shard=" + shard);
    }
  }

  @Test
  void anEditedErrorRunsAgain() throws IOException {
    Invocation.of("batch", list, "--out", out);
    write("list.csv", LIST.replace("c,f,g", "c,f,h"));
    assertTrue(
        Invocation.of("batch", list, "--out", out, "--resume").err().contains("again 1 row"));
    assertEquals(List.of("a", "b,é", "c"), Invocation.column(out, "id"));
  }

  @Test
  void refusesASecondWriter() throws IOException {
    try (ResultsFile first = ResultsFile.resume(out)) {
      first.start(List.of());
      assertTrue(
          Invocation.of("batch", list, "--out", out, "--resume").err().contains("another batch"));
    }
  }

  @Test
  void mergedShardsEqualOneRun() throws IOException {
    Invocation.of("batch", list, "--out", out);
    Path[] parts = new Path[4];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = folder.resolve("parts/" + i + ".csv");
      Invocation.of("batch", list, "--out", parts[i], "--shard", (i + 1) + "/4");
    }
    assertEquals(List.of("c"), Invocation.column(parts[2], "id"));
    Path merged = folder.resolve("merged.csv");
    Invocation.of(
        "merge", parts[3], parts[2], parts[0], parts[1], "--instances", list, "--out", merged);
    assertEquals(Files.readString(out), Files.readString(merged));
  }

  @Test
  void mergePrefersDecidedRowsAndReportsMissingOnes() throws IOException {
    Path one = write("1.csv", SIX_COLUMNS + "a,unknown,1,1,,\nc,different,1,1,,\n\"b,é\",equi");
    Path two = write("2.csv", SIX_COLUMNS.replace("\n", ",new\n") + "a,equivalent,1,1,,,x\n");
    Invocation run = Invocation.of("merge", one, two, "--instances", list, "--out", out);
    assertEquals(3, run.code());
    assertTrue(run.err().contains("no result for 1 row, starting with 'b,é'"), run.err());
    assertEquals(List.of("equivalent", "different"), Invocation.column(out, "verdict"));
    assertEquals(List.of("x", ""), Invocation.column(out, "new"));
    assertTrue(Invocation.of("merge", one, "--out", out).err().contains("already exists"));
  }

  @Test
  void mergeRefusesOppositeVerdicts() throws IOException {
    Path one = write("1.csv", SIX_COLUMNS + "a,different,1,1,,\n");
    Path two = write("2.csv", SIX_COLUMNS + "a,equivalent,1,1,,\n");
    assertEquals(2, Invocation.of("merge", one, two, "--out", out).code());
    assertFalse(Files.exists(out));
  }

  @Test
  void idsStayText() throws Exception {
    List<String> ids = List.of("=1+1", "+1", "-1", "@A1", "'q", "<b>&\"]]>", "two lines");
    String cells = "=1+1|+1|-1|\t@A1|'q|\"<b>&\"\"]]>\"|\"two\nlines\u0001\uFFFF\"|";
    write("list.csv", HEADER + cells.replace("|", ",f,g,s,top1,\n"));
    Path junit = folder.resolve("junit.xml");
    Invocation.of("batch", list, "--out", out, "--junit", junit);
    assertEquals(ids, Invocation.column(out, "id"));
    assertEquals(
        List.of("id", "'=1+1", "'+1", "'-1", "'@A1", "''q", "\"<b>&\"\"]]>\"", "two lines"),
        Files.readAllLines(out).stream().map(line -> line.split(",", 2)[0]).toList());
    NodeList cases = parse(junit).getElementsByTagName("testcase");
    for (int i = 0; i < ids.size(); i++) {
      assertEquals(ids.get(i), ((Element) cases.item(i)).getAttribute("name"));
    }
  }

  @Test
  void junitFailsWhatTheExitCodeFails() throws Exception {
    Path part = write("1.csv", SIX_COLUMNS + "a,different,1,1,,\nc,unknown,0.5,1,,\n");
    Path junit = folder.resolve("junit.xml");
    Invocation.of("merge", part, "--instances", list, "--out", out, "--junit", junit);
    Element suite = parse(junit);
    assertEquals(
        List.of("3", "1", "1", "1", "1.500000"),
        List.of("tests", "failures", "errors", "skipped", "time").stream()
            .map(suite::getAttribute)
            .toList());
    for (String tag : List.of("failure", "error", "skipped")) {
      assertEquals(1, suite.getElementsByTagName(tag).getLength(), tag);
    }
  }

  private void assertUntouched(String cause, String saved, String option) throws IOException {
    write("out.csv", saved);
    Invocation run = Invocation.of("batch", list, "--out", out, option);
    assertEquals(2, run.code());
    assertTrue(run.err().contains(cause), run.err());
    assertEquals(saved, Files.readString(out));
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  private static Element parse(Path xml) throws Exception {
    return DocumentBuilderFactory.newInstance()
        .newDocumentBuilder()
        .parse(xml.toFile())
        .getDocumentElement();
  }
}
