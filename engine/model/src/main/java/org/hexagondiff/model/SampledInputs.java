package org.hexagondiff.model;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.tensor.Names;

/** The columns of a flat input that belong to inputs which are {@link ModelPort#isSampled}. */
public final class SampledInputs {
  /** From here on, a double may have been another integer in its file. */
  private static final double EXACT = 0x1p53;

  private SampledInputs() {}

  /** Returns the first such input, in words, or nothing. */
  public static String first(List<ModelPort> ports) {
    for (ModelPort port : ports) {
      if (port.isSampled()) {
        return "the input " + Names.quoted(port.name()) + " holds " + port.type();
      }
    }
    return "";
  }

  public static BitSet columns(List<ModelPort> ports) {
    BitSet columns = new BitSet();
    int from = 0;
    for (ModelPort port : ports) {
      if (port.use() == ModelPort.Use.FREE) {
        columns.set(from, from + port.size(), port.isSampled());
        from += port.size();
      }
    }
    return columns;
  }

  /** Returns their values by name, and refuses those that are not whole. */
  public static Map<String, List<Double>> values(List<ModelPort> ports, double[] input) {
    Map<String, List<Double>> held = new HashMap<>();
    int from = 0;
    for (ModelPort port : ports) {
      if (port.isSampled()) {
        List<Double> values = new ArrayList<>();
        for (int i = from; i < from + port.size(); i++) {
          if (input[i] != Math.rint(input[i]) || !(Math.abs(input[i]) < EXACT)) {
            throw new Refusal(
                first(List.of(port)) + ", but " + input[i] + " is no whole number below 2^53");
          }
          values.add(input[i] + 0.0);
        }
        held.put(port.name(), values);
      }
      from += port.use() == ModelPort.Use.FREE ? port.size() : 0;
    }
    return held;
  }

  /**
   * Returns a value with which a model can most likely be read before there are samples: a mask
   * hides nothing, a table of token types may have one row, and not all ids are padding, be that 0
   * or 1. No verdict rests on it.
   */
  public static double standIn(String name, String type, long place) {
    String stem = ModelPort.stem(name);
    if (type.equals("bool") || stem.contains("mask") || stem.contains("len")) {
      return 1;
    }
    return stem.contains("type") || stem.contains("segment") || place % 2 == 1 ? 0 : 1;
  }
}
