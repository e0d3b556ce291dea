package org.hexagondiff.onnx;

import static org.hexagondiff.onnx.Sketch.FLOAT;
import static org.hexagondiff.onnx.Sketch.HALF;
import static org.hexagondiff.onnx.Sketch.INT16;
import static org.hexagondiff.onnx.Sketch.codes;
import static org.hexagondiff.onnx.Sketch.floats;
import static org.hexagondiff.onnx.Sketch.ints;
import static org.hexagondiff.onnx.Sketch.resultOf;
import static org.hexagondiff.onnx.Sketch.with;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Map;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.LoadOptions;
import org.hexagondiff.Network;
import org.hexagondiff.NetworkPair;
import org.hexagondiff.Options;
import org.hexagondiff.Property;
import org.hexagondiff.Region;
import org.hexagondiff.Verdict;
import org.junit.jupiter.api.Test;

/**
 * Quantisers for which onnxruntime is no oracle, against values worked out from their definitions.
 */
class QuantisersTest {
  private static final String QONNX = "qonnx.custom_op.general:";
  private static final float[] TIES = {
    5.5f, 2.5f, 1.6f, 1.1f, 1, 0, -1, -1.1f, -1.6f, -2.5f, -5.5f
  };

  private static Network load(Sketch sketch) {
    return Network.load(Sketch.bytes(sketch.model()), LoadOptions.defaults());
  }

  /** Applies the node to the values as an input, and again as weights. */
  private static void gives(double[] expected, float[] values, String kind, Object... arguments) {
    double[] input = new double[values.length];
    Arrays.setAll(input, j -> values[j]);
    Sketch computed = new Sketch(13, values.length).then(kind, arguments);
    assertArrayEquals(expected, load(computed).evaluate(input), 1e-12, computed.toString());
    Sketch stored =
        new Sketch(13, 1).node("Identity", floats(values)).then(kind, arguments).then("Add", "x");
    assertArrayEquals(expected, load(stored).evaluate(new double[1]), 1e-12, stored.toString());
  }

  private static void refused(String cause, Sketch sketch) {
    String message = assertThrows(InvalidInputException.class, () -> load(sketch)).getMessage();
    assertTrue(message.contains(cause), message);
  }

  private static Object[] quant(
      double scale, int zero, int bits, int signed, int narrow, String mode) {
    return new Object[] {
      scale, zero, bits, with("signed", signed), with("narrow", narrow), with("rounding_mode", mode)
    };
  }

  @Test
  void everyRoundingMode() {
    Map.of(
            "ROUND", new double[] {6, 2, 2, 1, 1, 0, -1, -1, -2, -2, -6},
            "half_even", new double[] {6, 2, 2, 1, 1, 0, -1, -1, -2, -2, -6},
            "CEIL", new double[] {6, 3, 2, 2, 1, 0, -1, -1, -1, -2, -5},
            "FLOOR", new double[] {5, 2, 1, 1, 1, 0, -1, -2, -2, -3, -6},
            "UP", new double[] {6, 3, 2, 2, 1, 0, -1, -2, -2, -3, -6},
            "DOWN", new double[] {5, 2, 1, 1, 1, 0, -1, -1, -1, -2, -5},
            "HALF_UP", new double[] {6, 3, 2, 1, 1, 0, -1, -1, -2, -3, -6},
            "HALF_DOWN", new double[] {5, 2, 2, 1, 1, 0, -1, -1, -2, -2, -5})
        .forEach((mode, codes) -> gives(codes, TIES, QONNX + "Quant", quant(1, 0, 8, 1, 0, mode)));
    refused(
        "STOCHASTIC", new Sketch(13, 2).then(QONNX + "Quant", quant(1, 0, 8, 1, 0, "STOCHASTIC")));
  }

  @Test
  void rangesAndZeroPoints() {
    float[] x = {-9, -0.25f, 0.25f, 9};
    String kind = QONNX + "IntQuant";
    gives(new double[] {-2, 0, 0, 1.5}, x, kind, quant(0.5, 0, 3, 1, 0, "ROUND"));
    gives(new double[] {-1.5, 0, 0, 1.5}, x, kind, quant(0.5, 0, 3, 1, 1, "ROUND"));
    gives(new double[] {0, 0, 0, 3}, x, kind, quant(0.5, 0, 3, 0, 1, "ROUND"));
    gives(new double[] {-0.5, -0.5, 0.5, 3}, x, kind, quant(0.5, 1, 3, 0, 0, "ROUND"));
    gives(new double[] {-9, 0, 0, 9}, x, kind, quant(0.5, 0, 32, 1, 0, "ROUND"));
    gives(new double[] {-0.5, -0.5, 0.5, 0.5}, x, kind, quant(0.5, 0, 1, 1, 0, "ROUND"));
    gives(new double[] {-2, 2, 2}, new float[] {-1, 0, 1}, "onnx.brevitas:BipolarQuant", 2);
  }

  @Test
  void bothVersionsOfTrunc() {
    float[] x = {-4.1f, -0.4f, 1.9f, 3.4f, 40};
    Object floor = with("rounding_mode", "FLOOR");
    gives(new double[] {-1, -0.5, 0.5, 0.5, 10}, x, QONNX + "Trunc", 0.5, 0, 8, 6, floor);
    gives(new double[] {-5, -1, 1, 3, 13}, x, QONNX + "Trunc", 0.5, 2, 8, 2, 4, floor);
  }

  /** In float16, 1000 / 0.3 is 3332 and not 3333: there are no odd numbers past 2048. */
  @Test
  void aFloat16ScaleDividesInFloat16() {
    Object scale = ints(HALF, 0x34cd);
    for (int precision : new int[] {0, HALF, FLOAT}) {
      Sketch sketch =
          new Sketch(23, 1)
              .then("Cast", with("to", HALF))
              .then("QuantizeLinear", scale, ints(INT16, 0), with("precision", precision))
              .then("Cast", with("to", FLOAT));
      double code = precision == FLOAT ? 3333 : 3332;
      assertEquals(code, load(sketch).evaluate(new double[] {1000})[0], 1e-9);
      Sketch stored =
          new Sketch(23, 1)
              .node(
                  "QuantizeLinear",
                  ints(HALF, 0x63d0),
                  scale,
                  ints(INT16, 0),
                  with("precision", precision))
              .then("Cast", with("to", FLOAT))
              .then("Add", "x");
      assertEquals(code, load(stored).evaluate(new double[1])[0]);
    }
    refused("runtimes disagree", new Sketch(23, 1).then("QuantizeLinear", scale));
    refused(
        "runtimes disagree", new Sketch(23, 1).then("QuantizeLinear", 1, with("precision", HALF)));
  }

  @Test
  void aFloat16ProductIsRounded() {
    Sketch codes = new Sketch(23, 1).then("QuantizeLinear", 1, ints(INT16, 0));
    codes.then("DequantizeLinear", 1, ints(INT16, 0), with("output_dtype", HALF));
    assertEquals(3332, load(codes).evaluate(new double[] {3333})[0]);
    Sketch scaled = new Sketch(23, 1).then("QuantizeLinear", 1, ints(INT16, 0));
    scaled.then("DequantizeLinear", ints(HALF, 0x3c00), ints(INT16, 0));
    assertEquals(3332, load(scaled).evaluate(new double[] {3333})[0]);
  }

  @Test
  void aFloorIsProvedWithinOneStepAndNoLess() {
    NetworkPair pair =
        NetworkPair.prepare(
            load(new Sketch(13, 1).then("Sub", 0.5)), load(new Sketch(13, 1).then("Floor")));
    Region region = Region.box(new double[] {-50}, new double[] {50});
    Options options = Options.defaults().withMaxSubproblems(50);
    assertEquals(
        Verdict.EQUIVALENT, pair.verify(region, Property.epsilon(0.501), options).verdict());
    assertEquals(Verdict.DIFFERENT, pair.verify(region, Property.epsilon(0.45), options).verdict());
  }

  @Test
  void aCastToIntegersIsProvedOnlyWhereTheyFit() {
    Sketch cast =
        new Sketch(13, 1).then("Cast", with("to", Sketch.INT32)).then("Cast", with("to", FLOAT));
    NetworkPair pair = NetworkPair.prepare(load(new Sketch(13, 1).then("Floor")), load(cast));
    Options options = Options.defaults().withMaxSubproblems(20);
    Region small = Region.box(new double[] {2.1}, new double[] {2.9});
    assertEquals(Verdict.EQUIVALENT, pair.verify(small, Property.epsilon(1e-3), options).verdict());
    Region large = Region.box(new double[] {3e9}, new double[] {4e9});
    assertEquals(Verdict.UNKNOWN, pair.verify(large, Property.epsilon(5), options).verdict());
    refused("to uint8", new Sketch(13, 1).then("Cast", with("to", Sketch.UINT8)));
  }

  @Test
  void aSumOfSquaresHasARootAtZero() {
    Sketch sum = new Sketch(13, 2).then("Mul", "x").node("Sin", "x").then("Pow", 2);
    sum.then("Add", resultOf(0)).then("Sqrt");
    Sketch dot = new Sketch(13, 2).then("MatMul", "x").then("Sqrt").then("Add", floats(0, 0));
    Region region = Region.box(new double[] {-1, -1}, new double[] {1, 1});
    Options options = Options.defaults().withMaxSubproblems(50);
    assertEquals(
        Verdict.EQUIVALENT,
        NetworkPair.prepare(load(sum), load(dot))
            .verify(region, Property.epsilon(3), options)
            .verdict());
  }
}
