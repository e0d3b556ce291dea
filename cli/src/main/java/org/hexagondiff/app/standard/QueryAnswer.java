package org.hexagondiff.app.standard;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hexagondiff.Reason;
import org.hexagondiff.Result;
import org.hexagondiff.Specification;
import org.hexagondiff.Specification.Declaration;
import org.hexagondiff.Specification.Tensor;
import org.hexagondiff.Witness;

/** The engine's result in the terms of the query. */
public record QueryAnswer(Specification specification, Result result) {
  /** The standard and the competition differ only in their word for running out of time. */
  public String word(String outOfTime) {
    return switch (result.verdict()) {
      case EQUIVALENT -> "unsat";
      case DIFFERENT -> "sat";
      case UNKNOWN -> result.reason().orElse(null) == Reason.TIMEOUT ? outOfTime : "unknown";
    };
  }

  /** Every variable in the order of declaration; none unless the answer is sat. */
  public List<Variable> assignment() {
    List<Variable> variables = new ArrayList<>();
    if (result.counterexample().isPresent()) {
      Witness witness = result.counterexample().get();
      for (Declaration network : specification.declarations()) {
        double[] output = variables.isEmpty() ? witness.first() : witness.second();
        add(variables, network.inputs(), witness.input());
        // Version 1.0 need not declare any output.
        if (!network.outputs().get(0).shape().contains(0)) {
          add(variables, network.outputs(), output);
        }
      }
    }
    return variables;
  }

  private static void add(List<Variable> variables, List<Tensor> tensors, double[] flat) {
    int start = 0;
    for (Tensor tensor : tensors) {
      int end = start + tensor.shape().stream().reduce(1, Math::multiplyExact);
      variables.add(new Variable(tensor, Arrays.copyOfRange(flat, start, end)));
      start = end;
    }
  }

  /** The contents of a VNN-COMP result file. */
  public String competitionText() {
    List<Variable> variables = assignment();
    boolean flat = specification.version() == 1 && !variables.isEmpty();
    return word("timeout")
        + "\n"
        + (flat ? Assignments.pairs(variables) : Assignments.tensors(variables));
  }
}
