package org.hexagondiff.cli;

import static org.hexagondiff.cli.Cli.models;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The pair's outputs are {@code sum}, which differs by half of {@code b}, and one that is equal.
 */
@Timeout(120)
class PortFlagsTest {
  private static final List<Object> PAIR = List.of(models("two_inputs"), "--shape a=1x2");

  @TempDir Path folder;

  @Test
  void inspectShowsEveryPort() throws IOException {
    String out = Cli.run("inspect", PAIR, "--fix", fix("b"), "--output sum").exits(0).out();
    assertEquals(
        List.of(
            "input a float32 [1, 2]",
            "input b float32 [1, 2] held by --fix",
            "output sum float32 [1, 2]",
            "output positive float32 left out"),
        out.lines().skip(1).limit(4).map(line -> line.strip().replaceAll(" +", " ")).toList());
  }

  @Test
  void columnsRunThroughTheFreeInputs() throws IOException {
    assertEquals(3, bound("0,0,2,6"), 1e-6);
    assertEquals(4, bound("0,0", "--fix", fix("b")), 1e-6);
    assertEquals(0, bound("0,0,2,6", "--output positive"), 1e-6);
  }

  @Test
  void archiveOfArraysNamesTheInputsInAnyOrder() throws IOException {
    Path arrays = Cli.file("two_inputs", "samples.npz");
    Cli.Node json = Cli.run("bound", PAIR, "--radius 0 --json --around", arrays).exits(0).json();
    assertEquals(2, json.get("summary").number("samples"));
    assertArrayEquals(new double[] {5, 7, 4, 8}, json.get("worst").numbers("input"));
  }

  @Test
  void outputThatIsLeftOutIsNamed() throws IOException {
    Cli.run("check", PAIR, around("0,0,2,6"), "--output positive --epsilon 0.1")
        .exits(0)
        .prints("note: ", "sum");
  }

  @Test
  void unknownNamesAreRefused() throws IOException {
    Cli.run("bound", PAIR, around("0,0"), "--fix", fix("mask")).isRefused("neither", "mask");
    Cli.run("bound", PAIR, around("0,0"), "--shape c=2").isRefused("neither", "c");
    Cli.run("inspect", Cli.file("two_inputs", "first.onnx"), "--shape c=2").exits(2);
  }

  @Test
  void assignmentHasEachDeclaredTensor() throws IOException {
    Path query =
        Files.writeString(
            folder.resolve("query.vnnlib"),
            """
            (vnnlib-version <2.0>)
            (declare-network f
              (declare-input a real [1]) (declare-input b real [1])
              (declare-output sum real [1]) (declare-output positive real [1]))
            (assert (and (>= a[0] 1) (<= a[0] 1) (>= b[0] 2) (<= b[0] 2) (>= sum[0] 0)))
            """);
    Cli.run("verify", query, "--shape a=1x1 --network f=" + Cli.file("two_inputs", "first.onnx"))
        .exits(0)
        .prints("a real [1]\n1.0\nb real [1]\n2.0\nsum real [1]\n3.0\npositive real [1]\n1.0\n");
  }

  private double bound(String sample, Object... flags) throws IOException {
    return Cli.run("bound", PAIR, around(sample), List.of(flags), "--json")
        .exits(0)
        .json()
        .number("bound");
  }

  private List<Object> around(String sample) throws IOException {
    return List.of("--radius 0 --around", Files.writeString(folder.resolve("x.csv"), sample));
  }

  /** A builder, so that a space in the path does not split the word. */
  private StringBuilder fix(String input) throws IOException {
    return new StringBuilder(input + "=" + Files.writeString(folder.resolve("fix.csv"), "4,8"));
  }
}
