package org.hexagondiff.model;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Departure;
import org.hexagondiff.graph.Departures;
import org.jspecify.annotations.Nullable;

/** The readings of a model's file for other backends. Each is made when it is first asked for. */
public final class Variants {
  private final Departures departures;
  private final Map<Backend, Model> read = new EnumMap<>(Backend.class);

  /** Null where no backend departs, so that the file is not kept. */
  private final @Nullable Function<Backend, Model> reader;

  /** Takes what was noted while the model was lowered, and a way to lower its file again. */
  public Variants(Departures departures, Function<Backend, Model> reader) {
    this.departures = departures;
    boolean departs = false;
    for (Backend other : Backend.values()) {
      departs |= !departures.of(other).isEmpty();
    }
    this.reader = departs ? reader : null;
  }

  /** The backend that the model itself was read for. */
  public Backend backend() {
    return departures.backend();
  }

  boolean exist() {
    return reader != null;
  }

  List<Departure> departures(Backend other) {
    return departures.of(other);
  }

  /** The reading for a backend whose parent computes this model. */
  synchronized Model of(Backend child, Model own) {
    if (reader == null || departures.of(child).isEmpty()) {
      return own;
    }
    return read.computeIfAbsent(child, reader);
  }
}
