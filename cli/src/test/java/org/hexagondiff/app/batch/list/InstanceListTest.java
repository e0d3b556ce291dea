package org.hexagondiff.app.batch.list;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Norm;
import org.hexagondiff.Property;
import org.hexagondiff.Question;
import org.hexagondiff.app.ask.Option;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InstanceListTest {
  private static final String HEADER = "id,first,second,spec,property,epsilon,timeout";
  private static final String ROW = "café,a.onnx,b.onnx,c.vnnlib,epsilon,0.25,60";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        HEADER + "\n" + ROW,
        "\uFEFF" + HEADER + "\r\n" + ROW + "\r\n",
        HEADER + "\r" + ROW + "\r",
        "\n  \n" + HEADER + "\n\n,,,,,,\n" + ROW + "\n\n",
        HEADER + ",,\n" + ROW + ",,\n",
        " ID , First,SECOND,\"Spec\",Property ,Epsilon,Timeout\n"
            + "café , \"a.onnx\" ,b.onnx,c.vnnlib, Epsilon,2.5E-1,60.0",
        "id;first;second;spec;property;epsilon;timeout\ncafé;a.onnx;b.onnx;c.vnnlib;epsilon;0,25;60",
        "timeout\tid\tfirst\tsecond\tspec\tproperty\tepsilon\n"
            + "60\tcafé\ta.onnx\tb.onnx\tc.vnnlib\tepsilon\t.25"
      })
  void readsListsAsUsersSaveThem(String text) throws IOException {
    List<Instance> instances = read(text).instances();
    assertEquals(1, instances.size());
    Instance instance = instances.get(0);
    instance.checkLayout();
    assertEquals("café", instance.id());
    assertEquals(folder.resolve("a.onnx"), instance.file(Option.FIRST));
    assertEquals(new Question.Holds(Property.epsilon(0.25)), instance.question());
    assertEquals(Optional.of(Duration.ofSeconds(60)), instance.timeout());
  }

  @Test
  void readsEveryProperty() throws IOException {
    String text =
        """
        id,first,second,spec,property,epsilon,norm,confidence,gap
        ,a,b,c,epsilon,0.1,L2
        ,a,b,c,top1
        ,a,b,c,top1,,,0.75
        ,a,b,c,spec
        ,a,b,c,bound,,l1,,0.5
        """;
    List<Instance> instances = read(text).instances();
    assertEquals(
        List.of(
            // The double nearest to 0.1 is above it.
            new Question.Holds(Property.epsilon(Math.nextDown(0.1), Norm.L2)),
            new Question.Holds(Property.top1()),
            new Question.Holds(Property.top1(0.75)),
            new Question.AsWritten(),
            new Question.HowFar(Norm.L1, 0.5)),
        instances.stream().map(Instance::question).toList());
    assertEquals("line-2", instances.get(0).id());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "epsilon,|epsilon must be a number, but is empty",
        "epsilon,NaN|epsilon must be a number",
        "epsilon,-1|not negative",
        "epsilon,1e999|finite",
        "epsilon,\"1,800\"|thousands",
        "epsilon,0,05,|has 8 cells but the header has 7",
        "top2|property must be epsilon, top1, spec or bound, not 'top2'"
      })
  void namesTheCauseOfABadRow(String cells, String cause) throws IOException {
    Instance instance = read(HEADER + "\nx,a,b,c," + cells).instances().get(0);
    assertRefused(
        cause,
        () -> {
          instance.checkLayout();
          instance.question();
        });
  }

  @Test
  void refusesABadList() throws IOException {
    assertRefused("empty", () -> read("\n"));
    assertRefused("no rows", () -> read(HEADER));
    assertRefused("no column named 'id'", () -> read(ROW));
    assertRefused("'epsilon' twice", () -> read(HEADER + ",Epsilon\n" + ROW));
    assertRefused("not valid CSV", () -> read(HEADER + "\n\"" + ROW));
    assertRefused(
        "line 4: the id 'café' is also on line 2", () -> read(HEADER + "\n" + ROW + "\n\n" + ROW));
    Path file = folder.resolve("other.csv");
    assertRefused("no such file", () -> InstanceList.read(file));
    Files.writeString(file, HEADER + "\n" + ROW, StandardCharsets.ISO_8859_1);
    assertRefused("not UTF-8", () -> InstanceList.read(file));
    try (RandomAccessFile large = new RandomAccessFile(file.toFile(), "rw")) {
      large.setLength((InstanceList.MAX_MEGABYTES << 20) + 1);
    }
    assertRefused("at most 32 MB", () -> InstanceList.read(file));
  }

  @Test
  void boundRowsHaveTheDefaultsOfTheBoundCommand() throws IOException {
    List<Instance> instances = read(HEADER + "\n,a,b,c,bound\n,a,b,c,top1").instances();
    assertEquals(new Question.HowFar(Norm.LINF, 0.05), instances.get(0).question());
    assertEquals(Optional.of(Duration.ofSeconds(60)), instances.get(0).timeout());
    assertEquals(Optional.empty(), instances.get(1).timeout());
  }

  @Test
  void aClassAxisMayCountFromTheEnd() throws IOException {
    Instance row = read("id,first,second,property,class_axis\na,f,g,top1,-1.0").instances().get(0);
    assertEquals(List.of("-1"), row.values(Option.CLASS_AXIS));
  }

  @Test
  void pointsOutAMisspeltColumn() throws IOException {
    assertEquals(List.of("arithmatic"), read(HEADER + ",arithmatic\n" + ROW).ignoredColumns());
  }

  private InstanceList read(String text) throws IOException {
    return InstanceList.read(Files.writeString(folder.resolve("list.csv"), text));
  }

  private static void assertRefused(String cause, Executable action) {
    String message = assertThrows(InvalidInputException.class, action).getMessage();
    assertTrue(message.contains(cause), message);
  }
}
