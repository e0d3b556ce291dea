package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.hexagondiff.onnx.Sketch;
import org.hexagondiff.onnx.Wire;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shapes are written as their axes with spaces between them, and ? for one with no name. */
class InputShapesTest {
  private static final LoadOptions DEFAULTS = LoadOptions.defaults();

  @ParameterizedTest
  @CsvSource({
    "batch length, 5 4, 1 4",
    "? ?, 5 4, 1 4",
    "batch batch, 5 4, 1 4",
    "1 n, 5 4, 1 4",
    "batch length, 5 2 4, 2 4",
    "sequence 3, 5 3, 5 3",
    "? batch 3, 5 2 3, 5 1 3",
    "batch 2 3, 5 6, 1 2 3"
  })
  void samplesSizeAllButTheBatch(String declared, String array, String shape) {
    LoadOptions options = DEFAULTS.withSampleShapes(Map.of("", sizes(array)));
    assertEquals(sizes(shape), load(relu(declared), options).inputShape());
  }

  @ParameterizedTest
  @CsvSource({
    "batch length, 2 4, 2 4",
    "batch length, 4, 1 4",
    "length batch, 4, 4 1",
    "1 ? ?, 2 4, 1 2 4",
    "batch 2 2, 4, 1 2 2"
  })
  void aFixedArrayKeepsItsShape(String declared, String array, String shape) {
    assertEquals(sizes(shape), fixed(declared, array).inputs().get(1).shape());
  }

  @Test
  void whatDoesNotFitIsRefused(@TempDir Path folder) throws IOException {
    assertRefused("an array of shape [2, 4]", () -> fixed("1 length", "2 4"));
    assertRefused("an array of shape [2, 4]", () -> fixed("4 2", "2 4"));
    assertRefused("such as mask=1x16x16", () -> fixed("batch height width", "4"));
    Path series = Files.writeString(folder.resolve("ids.csv"), "0\n7\n7\n");
    LoadOptions options = DEFAULTS.withFixed("mask", series);
    assertRefused("may be a header", () -> load(masked("1 length"), options));
    assertEquals(List.of(1, 3), load(masked("1 3"), options).inputs().get(1).shape());
  }

  @Test
  void samplesAreCutOnlyAlongABatch() {
    double[] values = {1, 2, 3, 4};
    for (String declared : List.of("batch 2", "? 2", "batch 1 2")) {
      assertEquals(2, Samples.of(values, sizes("2 2"), load(relu(declared), DEFAULTS)).count());
    }
    for (Sketch sketch : List.of(relu("time 2"), mixing("? 2"), mixing("batch 1 2"))) {
      Network network = load(sketch, DEFAULTS);
      InvalidInputException refusal =
          assertRefused("x=2x", () -> Samples.of(values, sizes("2 2"), network));
      assertEquals(Optional.of(Setting.SHAPE), refusal.remedy());
    }
    Network sized = load(relu("time 2"), DEFAULTS.withSampleShapes(Map.of("", sizes("1 2"))));
    assertRefused("equally long", () -> Samples.of(values, sizes("2 2"), sized));
    Network stated = load(mixing("? 2"), DEFAULTS.withShape("x", sizes("1 2")));
    assertEquals(2, Samples.of(values, sizes("2 2"), stated).count());
    Network state = load(relu("2 batch 1"), DEFAULTS);
    assertArrayEquals(new double[] {2, 4}, Samples.of(values, sizes("2 2 1"), state).get(1));
  }

  @Test
  void anAxisAlongWhichOnlyTheSecondMixesIsNoBatch() {
    Network first = load(relu("? 2"), DEFAULTS);
    NetworkPair pair = NetworkPair.prepare(first, load(mixing("? 2"), DEFAULTS));
    Samples samples = Samples.of(new double[] {1, 2, 3, 4}, sizes("2 2"), first);
    Region region = Neighbourhood.none().around(samples).get(0);
    assertRefused("x=2x2", () -> pair.verify(region, Property.epsilon(1), Options.defaults()));
  }

  @Test
  void onlyItsNameMakesABatchOfAnAxisThatMustBeOne() {
    double[] values = {1, 2, 3, 4};
    Network unnamed = load(relu("? 2").then("Squeeze", Sketch.index(0)), DEFAULTS);
    assertRefused("cannot be read with several", () -> Samples.of(values, sizes("2 2"), unnamed));
    Network named = load(relu("batch 1 2").then("Squeeze", Sketch.index(0)), DEFAULTS);
    assertEquals(2, Samples.of(values, sizes("2 2"), named).count());
  }

  @Test
  void valuesThatAreNamedAfterAFixedInputServeNoOther() {
    Network network = fixed("1", "1");
    double[] one = {1};
    assertRefused("no array is named", () -> Samples.of(Map.of("mask", one), Map.of(), network));
    assertRefused("in the place", () -> Samples.of(one, sizes("1"), List.of("mask"), network));
    assertEquals(1, Samples.of(Map.of("arr_0", one), Map.of(), network).count());
    Samples both = Samples.of(new double[] {1, 2}, sizes("1 2"), List.of("mask", "x"), network);
    assertArrayEquals(new double[] {2}, both.get(0));
  }

  @ParameterizedTest
  @CsvSource({
    "batch 4, 5 4, 7 4, true",
    "batch 4, 5 4, 7 2 4, false",
    "batch 4, 7 2 4, 5 4, false",
    "batch length, 5 4, 7 4, true",
    "batch length, 5 4, 5 3, false",
    "sequence 3, 5 3, 7 3, false",
    "1 3, 5 3, 7 3, true"
  })
  void aNetworkServesSamplesThatChangeNoSize(
      String declared, String own, String other, boolean serves) {
    Network network = load(relu(declared), DEFAULTS.withSampleShapes(Map.of("", sizes(own))));
    assertEquals(serves, network.isSizedFor(Map.of("", sizes(other))));
  }

  @Test
  void aVerdictStatesTheSizesThatTheUserDidNot() {
    assertEquals(
        List.of("The verdict is only for these sizes of dynamic axes: 'batch' = 1."),
        notes(load(relu("batch 1"), DEFAULTS)));
    assertEquals(List.of(), notes(load(relu("batch 1"), DEFAULTS.withShape("x", sizes("1 1")))));
  }

  @Test
  void layoutsThatClashAreRefused() {
    Network first = load(relu("1 3 2 2"), DEFAULTS);
    assertRefused("layouts", () -> NetworkPair.prepare(first, load(relu("1 2 2 3"), DEFAULTS)));
  }

  private static List<String> notes(Network network) {
    Region point = Region.box(new double[1], new double[1]);
    return NetworkPair.prepare(network, network)
        .verify(point, Property.epsilon(1), Options.defaults().withThreads(1))
        .notes();
  }

  private static Network fixed(String declared, String array) {
    double[] values = new double[sizes(array).stream().reduce(1, Math::multiplyExact)];
    return load(masked(declared), DEFAULTS.withFixed("mask", values, sizes(array)));
  }

  private static Sketch relu(String declared) {
    Sketch sketch = new Sketch(17, 1).then("Relu");
    sketch.graph.setInput(0, port("x", declared));
    return sketch;
  }

  private static Sketch mixing(String declared) {
    return relu(declared).then("CumSum", Sketch.index(0));
  }

  private static Sketch masked(String declared) {
    Sketch sketch = relu("1").then("Add", "mask");
    sketch.graph.addInput(port("mask", declared));
    return sketch;
  }

  private static Wire.Port port(String name, String declared) {
    Wire.Shape.Builder shape = Wire.Shape.newBuilder();
    for (String axis : declared.split(" ", -1)) {
      Wire.Dimension.Builder dimension = Wire.Dimension.newBuilder();
      shape.addDimension(
          axis.matches("\\d+") ? dimension.setSize(Long.parseLong(axis)) : dimension.setName(axis));
    }
    Wire.Port port = Sketch.port(name, Sketch.FLOAT, 1);
    Wire.TensorType.Builder tensor = port.getType().getTensor().toBuilder().setShape(shape);
    return port.toBuilder().setType(port.getType().toBuilder().setTensor(tensor)).build();
  }

  private static List<Integer> sizes(String text) {
    return Arrays.stream(text.split(" ", -1)).map(Integer::valueOf).toList();
  }

  private static Network load(Sketch sketch, LoadOptions options) {
    return Network.load(Sketch.bytes(sketch.model()), options);
  }

  private static InvalidInputException assertRefused(String cause, Executable action) {
    InvalidInputException refusal = assertThrows(InvalidInputException.class, action);
    assertTrue(refusal.getMessage().contains(cause), refusal.getMessage());
    return refusal;
  }
}
