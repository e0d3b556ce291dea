package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Scaling;
import org.hexagondiff.model.Model;
import org.hexagondiff.model.ModelPort;
import org.junit.jupiter.api.Test;

/** A proof in real numbers does not stand where float32 plainly breaks it, unless that is asked. */
class Float32CheckTest {
  private static final Options DEFAULTS = Options.defaults().withMaxSubproblems(8);
  private static final Options REAL = DEFAULTS.withArithmetic(Arithmetic.REAL);
  private static final Property CLOSE = Property.epsilon(0.001);

  /** {@code 3 * (x - 1e6)} against {@code 3 * x - 3e6}. */
  private static final NetworkPair CANCELLING = fault("default_float32");

  private static final double[] MILLION = {1e6};
  private static final Region BOX = Neighbourhood.none().withRadius(1).around(MILLION);

  @Test
  void aCancellingSumIsNoProofInABoxOrUnderAShift() {
    for (Region region : List.of(BOX, Neighbourhood.none().withShift(1).around(MILLION))) {
      Result result = CANCELLING.verify(region, CLOSE, DEFAULTS);
      assertEquals(Optional.of(Reason.FLOAT32), result.reason());
      assertEquals(Remedy.NAME_ARITHMETIC, result.outlook().orElseThrow().remedy());
      Witness shown = result.worst().orElseThrow();
      float x = (float) shown.input()[0];
      assertEquals(3 * (x - 1e6f), shown.first()[0]);
      assertEquals(3 * x - 3e6f, shown.second()[0]);
      assertEquals(Verdict.EQUIVALENT, CANCELLING.verify(region, CLOSE, REAL).verdict());
    }
    assertEquals(Verdict.EQUIVALENT, verdict(CANCELLING, BOX, Property.epsilon(0.2)));
  }

  @Test
  void aLastLayerCountsOnlyWhereItSaturates() {
    NetworkPair pair = fault("default_saturation");
    Neighbourhood near = Neighbourhood.none().withRadius(0.5);
    assertEquals(
        Verdict.UNKNOWN, verdict(pair, near.around(new double[] {20, 30}), Property.top1()));
    assertEquals(
        Verdict.EQUIVALENT, verdict(pair, near.around(new double[] {2, 4}), Property.top1()));
  }

  @Test
  void everyWayToAskHearsOfIt() {
    Question holds = new Question.Holds(CLOSE);
    Survey survey = Survey.run(CANCELLING, holds, List.of(BOX, BOX), DEFAULTS, (k, answer) -> {});
    assertEquals(Optional.of(Reason.FLOAT32), survey.reason());
    Result divided = Division.of(CANCELLING, holds, BOX, 2, DEFAULTS).result();
    assertEquals(Optional.of(Reason.FLOAT32), divided.reason());
    Result bounded = CANCELLING.bound(BOX, Norm.LINF, 0.05, DEFAULTS);
    assertTrue(bounded.bound().orElseThrow() < 0.001);
    assertTrue(bounded.notes().get(0).contains("run in float32, the outputs are about 0."));
    assertEquals(List.of(), CANCELLING.bound(BOX, Norm.LINF, 0.05, REAL).notes());
    Reach reach =
        RadiusSearch.run(
            CANCELLING,
            CLOSE,
            size -> Neighbourhood.none().withRadius(size).around(MILLION),
            DEFAULTS);
    // The next float32 is a sixteenth away.
    assertTrue(reach.proved().orElseThrow() < 0.0625, reach.proved().toString());
    assertTrue(reach.widest().notes().get(0).contains("float32 breaks it"));
  }

  @Test
  void aClipRoundsNothingHoweverFarItsLimitsAre() {
    double[] low = {-0x1p30};
    double[] high = {0x1p30};
    NetworkPair pair =
        NetworkPair.prepare(
            network(graph -> new Scaling(graph, "clip").clip(0, low, high)), network(graph -> 0));
    Region unit = Region.box(new double[] {0}, new double[] {1});
    assertEquals(Verdict.EQUIVALENT, verdict(pair, unit, Property.epsilon(0.01)));
  }

  @Test
  void roundingPastEpsilonByAnUlpIsAMereTie() {
    double[] one = {1};
    double[] tenth = {0.1f};
    NetworkPair pair =
        NetworkPair.prepare(
            network(graph -> new Scaling(graph, "add").affine(0, one, tenth, "")),
            network(graph -> 0));
    for (float x = 1; x < 16; x *= 2) {
      Region point = Region.box(new double[] {x}, new double[] {x});
      assertEquals(Verdict.EQUIVALENT, verdict(pair, point, Property.epsilon(0.1f + 1e-9)));
    }
  }

  private static Verdict verdict(NetworkPair pair, Region region, Property property) {
    return pair.verify(region, property, DEFAULTS).verdict();
  }

  private static NetworkPair fault(String name) {
    Path folder = Path.of("..", "testdata", "faults", name);
    return NetworkPair.prepare(
        Network.load(folder.resolve("first.onnx")), Network.load(folder.resolve("second.onnx")));
  }

  /** A network from one float32 to another. */
  private static Network network(ToIntFunction<GraphBuilder> layers) {
    GraphBuilder builder = new GraphBuilder(1);
    Graph graph = builder.build(layers.applyAsInt(builder));
    return new Network(
        new Model(
            graph, port(ModelPort.Use.FREE), port(ModelPort.Use.COMPARED), Model.of(graph).head()));
  }

  private static List<ModelPort> port(ModelPort.Use use) {
    return List.of(new ModelPort(use.name(), "float32", List.of(1), use, List.of()));
  }
}
