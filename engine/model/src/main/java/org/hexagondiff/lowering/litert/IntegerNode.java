package org.hexagondiff.lowering.litert;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Departure;
import org.hexagondiff.graph.Derivation;
import org.hexagondiff.graph.FoldedConstant;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.RoundingRule;
import org.hexagondiff.graph.RoundingRule.Operand;
import org.hexagondiff.lowering.NodeBuilder;
import org.hexagondiff.lowering.Quantization;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** A node whose output is quantised, for the runtime that the graph is being read for. */
public record IntegerNode(NodeBuilder node, Codes out, Clamp clamp, Delegation delegation) {
  /** Something that a kernel reads, whose values are whole multiples of the units. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Counted(Value value, double... units) {
    Counted(Coded x) {
      this(x.numbers(), x.scale());
    }
  }

  /** A part of the same node with another output. */
  IntegerNode giving(Codes codes) {
    return new IntegerNode(node, codes, Clamp.NONE, delegation);
  }

  Backend backend() {
    return node.graph.departures.backend();
  }

  /** Whether a runtime hands this node to XNNPACK, given that XNNPACK takes such nodes. */
  boolean delegates(Backend backend) {
    return backend == Backend.XNNPACK && !out.isWide() && delegation.isTaken();
  }

  /** Notes that a runtime has other arithmetic here than the reference kernels. */
  void depart(Backend other) {
    String cause = "rounds in a way of its own";
    node.graph.departures.note(other, new Departure(node.name, cause, null));
  }

  /** Returns this runtime's rule, and notes the others that have another or none. */
  Rule choose(Function<Backend, Rule> rules) {
    Rule own = rules.apply(backend());
    if (backend() == Backend.LITERT) {
      for (Backend other : List.of(Backend.XNNPACK, Backend.MICRO)) {
        try {
          if (!identity(rules.apply(other)).equals(identity(own))) {
            depart(other);
          }
        } catch (Refusal refusal) {
          // Reading the file for that runtime will give the same refusal.
          depart(other);
        }
      }
    }
    return own;
  }

  private long least(Rule rule) {
    return Clamp.level(clamp.lower, out, rule.delegated());
  }

  private long greatest(Rule rule) {
    return Clamp.level(clamp.upper, out, rule.delegated());
  }

  private String identity(Rule rule) {
    return new Derivation(rule.identity())
        .with((double) least(rule), (double) greatest(rule))
        .finish();
  }

  /** The output of a kernel whose real operator gives {@code real}. */
  Value apply(Rule rule, Value real, Counted... read) {
    if (rule.kernel() != null && node.isConstant()) {
      return folded(rule, rule.kernel(), real.shape(), read);
    }
    List<Operand> operands = new ArrayList<>();
    for (Counted counted : read) {
      operands.add(new Operand(node.real(counted.value).tensor(), counted.units));
    }
    RoundingRule.Excess excess = (j, lower, upper) -> rule.excess().applyAsDouble(j);
    return rounded(
        real,
        least(rule),
        greatest(rule),
        new RoundingRule.OfCodes(identity(rule), operands, excess, rule.kernel()));
  }

  Value rounded(Value real, long least, long greatest, RoundingRule rule) {
    Computed x = node.real(real);
    node.graph.describe(x.tensor(), x.shape());
    Computed codes =
        Quantization.byRule(
            node, x, out.grid(), (double) least + out.zero(), (double) greatest + out.zero(), rule);
    return new Computed(ElementType.FLOAT32, x.shape(), codes.tensor());
  }

  private Constant folded(
      Rule rule, RoundingRule.OfCodes.Kernel kernel, int[] shape, Counted... read) {
    long[][] operands = new long[read.length][];
    for (int k = 0; k < read.length; k++) {
      operands[k] = levels(read[k]);
    }
    long[] levels = new long[Shapes.size(shape)];
    kernel.run(operands, levels);
    long least = least(rule);
    long greatest = greatest(rule);
    double[] values =
        node.budget.doubles(
            levels.length,
            j -> (double) Math.max(least, Math.min(greatest, levels[j])) * out.scale());
    return new Constant(ElementType.FLOAT32, shape, values);
  }

  /** The whole numbers of something that the model's input does not reach. */
  long[] levels(Counted counted) {
    int tensor = node.real(counted.value).tensor();
    FoldedConstant folded = node.graph.fold(tensor);
    Operand operand = new Operand(tensor, counted.units);
    node.budget.spend((long) Long.BYTES * counted.value.size());
    long[] levels = new long[counted.value.size()];
    for (int j = 0; j < levels.length; j++) {
      if (folded == null || !operand.isClear(j, folded.values()[j], folded.errors()[j])) {
        throw new Refusal("its constant operands cannot be told exactly");
      }
      levels[j] = (long) Math.rint(folded.values()[j] / operand.unit(j));
    }
    return levels;
  }

  /** For an operator that is read only with 8 bits. */
  void requireBytes(Coded... inputs) {
    for (Coded x : inputs) {
      requireType(x);
    }
    if (out.isWide()) {
      throw new Refusal("it is not supported with 16 bits");
    }
  }

  /** Kernels take one type for all their activations. */
  void requireType(Coded x) {
    if (x.codes().type() != out.type()) {
      throw new Refusal("it mixes " + x.codes().type() + " and " + out.type());
    }
  }
}
