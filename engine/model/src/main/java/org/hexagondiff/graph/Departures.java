package org.hexagondiff.graph;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The backend for which a graph is being built, and where others would need other layers. */
public final class Departures {
  private final Map<Backend, List<Departure>> noted = new EnumMap<>(Backend.class);
  private Backend backend = Backend.STANDARD;
  private HalfRounding halves = HalfRounding.ALWAYS;

  Departures() {}

  /** Comes before the first node. */
  public void readFor(Backend chosen) {
    backend = chosen;
  }

  /** Says what onnxruntime does with the float16 results of the nodes that follow. */
  public void roundHalves(HalfRounding rounding) {
    halves = rounding;
  }

  /** What this reading does with a node's float16 result. */
  public HalfRounding halves(String node) {
    if (!halves.isCertain()) {
      note(Backend.ONNXRUNTIME, new Departure(node, "may keep a float16 result in float32", null));
    }
    return backend == Backend.STANDARD ? HalfRounding.ALWAYS : halves;
  }

  public Backend backend() {
    return backend;
  }

  /**
   * Notes a node that a backend computes otherwise than its parent. Proofs rest on this: a backend
   * with no note is given its parent's graph.
   */
  public void note(Backend other, Departure departure) {
    noted.putIfAbsent(other, new ArrayList<>());
    noted.get(other).add(departure);
  }

  /** A backend's departures, in the order of their nodes. */
  public List<Departure> of(Backend other) {
    return noted.getOrDefault(other, List.of());
  }
}
