package org.hexagondiff.lowering;

import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** One step of a recurrent layer. */
public sealed interface RecurrentCell {
  /** The hidden state and an LSTM's memory; null stands for zeros. */
  record State(@Nullable Value hidden, @Nullable Value memory) {}

  State step(Gates gates, Value x, State before);

  record Plain() implements RecurrentCell {
    @Override
    public State step(Gates g, Value x, State before) {
      return new State(g.open(0, g.feed(0, 1, x, before.hidden())), null);
    }
  }

  /** A GRU, whose gates are update, reset and candidate. */
  record Gru(boolean resetsLast) implements RecurrentCell {
    @Override
    public State step(Gates g, Value x, State before) {
      Value h = before.hidden();
      Value gates = g.open(0, g.feed(0, 2, x, h));
      Value update = g.part(gates, 0, 1);
      Value reset = g.part(gates, 1, 1);
      Value recalled =
          resetsLast
              ? g.node().times(g.fromState(2, 1, h), reset)
              : g.fromState(2, 1, h == null ? null : g.node().times(h, reset));
      Value candidate = g.open(1, g.add(g.fromInput(2, 1, x), recalled));
      if (h == null) {
        return new State(g.node().times(candidate, g.complement(update)), null);
      }
      // One product in place of the two in (1 - update) * candidate + update * h.
      Value change = g.node().minus(h, candidate);
      return new State(g.add(candidate, g.node().times(change, update)), null);
    }
  }

  /**
   * An LSTM, whose gates are input, output, forget and candidate.
   *
   * @param peepholes the weights of the memory on the first three gates
   * @param coupled whether it forgets as much as it takes in
   * @param limit on the size of its memory, or infinity
   */
  record Lstm(@Nullable Constant peepholes, boolean coupled, double limit)
      implements RecurrentCell {
    public Lstm(@Nullable Constant peepholes, boolean coupled) {
      this(peepholes, coupled, Double.POSITIVE_INFINITY);
    }

    @Override
    public State step(Gates g, Value x, State before) {
      Value h = before.hidden();
      Value c = before.memory();
      // Without peepholes the gates are one layer, which makes a pass shorter.
      boolean forgets = c != null && !coupled;
      Value all = peepholes == null ? g.open(0, g.feed(0, forgets ? 3 : 2, x, h)) : null;
      Value input = gate(g, 0, all, x, h, c);
      Value memory = g.node().times(g.open(1, g.feed(3, 1, x, h)), input);
      if (c != null) {
        memory =
            g.add(
                memory,
                g.node().times(c, forgets ? gate(g, 2, all, x, h, c) : g.complement(input)));
      }
      if (Double.isFinite(limit)) {
        memory = Extremum.clipped(g.node(), g.node().real(memory), -limit, limit);
      }
      Value output = gate(g, 1, all, x, h, memory);
      return new State(g.node().times(g.functions().get(2).of(g.node(), memory), output), memory);
    }

    private Value gate(
        Gates g, int gate, @Nullable Value all, Value x, @Nullable Value h, @Nullable Value c) {
      if (all != null) {
        return g.part(all, gate, 1);
      }
      Value seen =
          c == null || peepholes == null ? null : g.node().times(c, g.part(peepholes, gate, 1));
      return g.open(0, g.add(g.feed(gate, 1, x, h), seen));
    }
  }
}
