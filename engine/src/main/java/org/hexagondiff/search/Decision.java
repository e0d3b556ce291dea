package org.hexagondiff.search;

import org.hexagondiff.bound.stage.Split;

/**
 * One step from a subproblem to a part of it, as plain data. A decision and its opposite together
 * cover the subproblem, and leaving a decision out only makes the part larger.
 */
public sealed interface Decision {
  Decision opposite();

  /** One word, which {@link #read} takes back. */
  String write();

  /** An input held on one side of its interval's middle. */
  record HalfBox(int input, boolean above) implements Decision {
    @Override
    public Decision opposite() {
      return new HalfBox(input, !above);
    }

    @Override
    public String write() {
      return word(above, "input", input);
    }
  }

  /**
   * A neuron held on one side of a point.
   *
   * @param plan the fingerprint of the pairing in which the stage and the slot were numbered
   */
  record Neuron(Split.Choice choice, long plan) implements Decision {
    @Override
    public Decision opposite() {
      Split.Choice c = choice;
      return new Neuron(
          new Split.Choice(
              c.stage(), c.slot(), c.axis(), c.point(), !c.above(), c.beta(), c.scale()),
          plan);
    }

    @Override
    public String write() {
      Split.Choice c = choice;
      return word(
          c.above(), "neuron", c.stage(), c.slot(), c.axis(), c.point(), c.beta(), c.scale(), plan);
    }
  }

  /**
   * The violations that need this atom, or else those that do without it.
   *
   * @param goal the fingerprint of the goal in which the atom was numbered
   */
  record Alternative(int atom, boolean pursued, long goal) implements Decision {
    @Override
    public Decision opposite() {
      return new Alternative(atom, !pursued, goal);
    }

    @Override
    public String write() {
      return word(pursued, "atom", atom, goal);
    }
  }

  /**
   * Reads what {@link #write} gave.
   *
   * @throws IllegalArgumentException if the word is no decision
   */
  static Decision read(String word) {
    boolean side = word.startsWith("+");
    String[] f = word.substring(side || word.startsWith("-") ? 1 : word.length()).split(":", -1);
    return switch (f[0] + "/" + f.length) {
      case "input/2" -> new HalfBox(Integer.parseInt(f[1]), side);
      case "atom/3" -> new Alternative(Integer.parseInt(f[1]), side, Long.parseLong(f[2]));
      case "neuron/8" ->
          new Neuron(
              new Split.Choice(
                  Integer.parseInt(f[1]),
                  Integer.parseInt(f[2]),
                  Split.Axis.valueOf(f[3]),
                  Double.parseDouble(f[4]),
                  side,
                  Double.parseDouble(f[5]),
                  Double.parseDouble(f[6])),
              Long.parseLong(f[7]));
      default -> throw new IllegalArgumentException("not a decision: " + word);
    };
  }

  private static String word(boolean side, String kind, Object... fields) {
    StringBuilder word = new StringBuilder(side ? "+" : "-").append(kind);
    for (Object field : fields) {
      word.append(':').append(field);
    }
    return word.toString();
  }
}
