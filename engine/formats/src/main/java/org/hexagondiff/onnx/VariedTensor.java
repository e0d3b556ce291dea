package org.hexagondiff.onnx;

import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.InputPorts;
import org.hexagondiff.lowering.NodeBuilder;
import org.hexagondiff.tensor.Names;
import org.hexagondiff.tensor.Value;

/** The inner tensor to which a move is added, so that all later nodes read the sum. */
final class VariedTensor {
  private static final int SHOWN = 6;
  private static final Pattern MIXING =
      Pattern.compile("MatMul|Gemm|Conv|Einsum|Attention|LSTM|GRU|RNN|Linear[CR]");

  final String name;
  private final InputPorts inputs;
  private boolean moved;

  /** Takes the steps behind the outputs, in order, and refuses a name that is not for moving. */
  VariedTensor(String name, List<Step> steps, InputPorts inputs) {
    this.name = name;
    this.inputs = inputs;
    if (!makes(steps)) {
      throw new Refusal(
          "no node before the outputs makes a tensor named " + Names.quoted(name) + likely(steps));
    }
    // Classes are read off the scores behind a last softmax or the like, which would skip the move.
    Set<String> later = new HashSet<>(Set.of(name));
    boolean mixed = false;
    for (Step step : steps) {
      if (!Collections.disjoint(step.inputs(), later)) {
        later.addAll(step.outputs());
        mixed |= mixes(step);
      }
    }
    if (!mixed) {
      throw refusal("no layer with weights follows it; vary an earlier one");
    }
  }

  private static boolean mixes(Step step) {
    return MIXING.matcher(step.kind()).find();
  }

  private boolean makes(List<Step> steps) {
    return steps.stream().anyMatch(step -> step.outputs().contains(name));
  }

  /** What the first layer reads, looked-up rows, and names that are like the one given. */
  private String likely(List<Step> steps) {
    Set<String> made = new HashSet<>();
    Set<String> likely = new LinkedHashSet<>();
    Set<String> alike = new LinkedHashSet<>();
    boolean mixed = false;
    for (Step step : steps) {
      if (step.inputs().isEmpty() || step.outputs().isEmpty()) {
        continue;
      }
      String read = step.inputs().get(0);
      String output = step.outputs().get(0);
      if (step.name().equals(name)) {
        return "; the node of that name makes " + Names.quoted(output);
      }
      if (!mixed && mixes(step)) {
        likely.add(made.contains(read) ? read : output);
        mixed = true;
      } else if (!mixed && step.kind().equals("Gather") && !made.contains(read)) {
        likely.add(output);
      } else if (output.toLowerCase(Locale.ROOT).contains(name.toLowerCase(Locale.ROOT))) {
        alike.add(output);
      }
      made.addAll(step.outputs());
    }
    likely.addAll(alike);
    return likely.isEmpty()
        ? ""
        : likely.stream()
            .limit(SHOWN)
            .map(Names::quoted)
            .collect(Collectors.joining(", ", "; likely ones are ", ""));
  }

  /** Whether it is one of the nodes that an activation stands for, other than the last. */
  boolean isWithin(Step activation, Map<String, Step> producers) {
    return !activation.outputs().contains(name)
        && makes(Schedule.of(producers, activation.outputs()))
        && !makes(Schedule.of(producers, activation.inputs()));
  }

  /** Makes room for the move, once a trial has shown what the tensor is like. */
  void size(Value tensor) {
    if (!tensor.type().isFloating()) {
      throw refusal("it holds " + tensor.type());
    }
    inputs.addMove(name, tensor);
  }

  Value moved(GraphBuilder graph, Value tensor) {
    moved = true;
    graph.drawOn(List.of(), 0);
    NodeBuilder node = new NodeBuilder(graph, Names.clean(name), false);
    return node.finished(node.plus(tensor, inputs.move(graph, tensor)), 0, false);
  }

  void requireMoved() {
    if (!moved) {
      throw refusal("it lies within several nodes that are read as one");
    }
  }

  private Refusal refusal(String why) {
    return new Refusal("the tensor " + Names.quoted(name) + " cannot be varied: " + why);
  }
}
