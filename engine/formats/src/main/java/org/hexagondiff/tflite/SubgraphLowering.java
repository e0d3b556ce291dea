package org.hexagondiff.tflite;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.hexagondiff.files.ModelLimits;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Names;
import org.hexagondiff.tensor.Value;
import org.hexagondiff.tflite.TfliteFile.Operator;
import org.hexagondiff.tflite.TfliteFile.Subgraph;
import org.jspecify.annotations.Nullable;

/** Lowers the nodes of one subgraph that lead to some of its tensors: once, or for each round. */
final class SubgraphLowering {
  private static final int SHOWN = 8;
  private static final Set<String> TAKE_HALVES =
      Set.of("CONV_2D", "DEPTHWISE_CONV_2D", "FULLY_CONNECTED");

  final GraphBuilder graph;
  final MicroShapes microShapes;
  private final TfliteFile file;
  private final Subgraph subgraph;
  private final int[] wanted;
  private final @Nullable SubgraphLowering outer;
  private final List<Operator> needed = new ArrayList<>();
  private final Map<Integer, Held> constants = new HashMap<>();
  private final Map<Integer, Held> values = new HashMap<>();
  private final BitSet usedStates = new BitSet();
  private @Nullable BitSet halves;
  private int nodes;

  SubgraphLowering(TfliteFile file, int[] wanted, GraphBuilder graph) {
    this(file, file.main(), wanted, graph, null);
  }

  private SubgraphLowering(
      TfliteFile file,
      Subgraph subgraph,
      int[] wanted,
      GraphBuilder graph,
      @Nullable SubgraphLowering outer) {
    this.file = file;
    this.subgraph = subgraph;
    this.wanted = wanted;
    this.graph = graph;
    this.outer = outer;
    microShapes = outer == null ? new MicroShapes(subgraph) : outer.microShapes;
    graph.budget().spend(subgraph.tensors().size() + (long) subgraph.operators().size());
    BitSet read = behind(subgraph, wanted);
    BitSet written = new BitSet();
    Set<String> unsupported = new TreeSet<>();
    for (Operator operator : subgraph.operators()) {
      for (int output : operator.outputs()) {
        if (written.get(output)) {
          throw tensor(output).refusal("is written twice");
        }
        written.set(output);
      }
      if (writesAny(operator, read)) {
        needed.add(operator);
        if (!TfliteOperators.supports(operator.kind())) {
          unsupported.add(operator.kind());
        }
      } else {
        // It still runs, and may change a state that another node reads.
        for (int input : operator.inputs()) {
          usedStates.set(input + 1);
        }
      }
    }
    if (!unsupported.isEmpty()) {
      List<String> first = List.copyOf(unsupported).subList(0, Math.min(SHOWN, unsupported.size()));
      throw new Refusal(
          "it has TFLite operators that are not supported: " + String.join(", ", first));
    }
  }

  /** These tensors, and all from which they are computed. */
  static BitSet behind(Subgraph subgraph, int[] wanted) {
    BitSet read = new BitSet();
    for (int tensor : wanted) {
      read.set(tensor);
    }
    for (int k = subgraph.operators().size() - 1; k >= 0; k--) {
      Operator operator = subgraph.operators().get(k);
      if (writesAny(operator, read)) {
        for (int input : operator.inputs()) {
          if (input != TfliteFile.ABSENT) {
            read.set(input);
          }
        }
      }
    }
    return read;
  }

  private static boolean writesAny(Operator operator, BitSet tensors) {
    for (int output : operator.outputs()) {
      if (tensors.get(output)) {
        return true;
      }
    }
    return false;
  }

  /** A lowering of all the outputs of a subgraph that a node of this one calls. */
  SubgraphLowering inner(int index) {
    int depth = 0;
    for (SubgraphLowering up = this; up != null; up = up.outer) {
      depth++;
    }
    if (depth > ModelLimits.NESTING) {
      throw ModelLimits.tooDeep();
    }
    Subgraph called = TfliteFile.at(file.subgraphs(), index);
    return new SubgraphLowering(file, called, called.outputs(), graph, this);
  }

  boolean hasLoops() {
    return file.subgraphs().size() > 1;
  }

  Subgraph subgraph() {
    return subgraph;
  }

  StoredTensor tensor(int index) {
    return subgraph.tensors().get(index);
  }

  /** Whether XNNPACK is handed a tensor's float16 source, as it is if only layers read it. */
  boolean staysHalf(int index) {
    if (halves == null) {
      halves = new BitSet();
      for (Operator operator : subgraph.operators()) {
        for (int input : operator.inputs()) {
          if (input == TfliteFile.ABSENT) {
            continue;
          }
          if (operator.kind().equals("DEQUANTIZE") && tensor(input).typeName().equals("float16")) {
            Arrays.stream(operator.outputs()).forEach(halves::set);
          } else if (!TAKE_HALVES.contains(operator.kind())) {
            halves.clear(input);
          }
        }
      }
    }
    return halves.get(index);
  }

  /** Takes a variable as the state of one node, for one run. So it is as after a reset. */
  void claimState(int tensor) {
    if (!tensor(tensor).isVariable() || usedStates.get(tensor + 1) || outer != null) {
      throw tensor(tensor).refusal("is no variable that holds the state of this node alone");
    }
    usedStates.set(tensor + 1);
  }

  /** Returns the wanted tensors, from the values of the inputs by their tensors. */
  List<Held> run(Map<Integer, Held> inputs) {
    count();
    values.clear();
    values.putAll(inputs);
    if (outer == null) {
      inputs.forEach((tensor, held) -> microShapes.enter(tensor(tensor), held.shape()));
    }
    for (Operator operator : needed) {
      String name = Names.ofNode(tensor(operator.outputs()[0]).name());
      try {
        count();
        lower(operator, name);
      } catch (Refusal refusal) {
        throw new Refusal(
            operator.kind() + " node " + Names.quoted(name) + ": " + refusal.getMessage(), refusal);
      }
    }
    graph.drawOn(List.of(), 0);
    List<Held> results = new ArrayList<>();
    for (int tensor : wanted) {
      results.add(held(tensor));
    }
    return results;
  }

  private void count() {
    if (outer != null) {
      outer.count();
    } else if (++nodes > ModelLimits.NODES) {
      throw new Refusal(
          "it has more than " + ModelLimits.NODES + " nodes with its loops unrolled, the limit");
    }
  }

  /** The value of a tensor that is stored or has been lowered. */
  Held held(int index) {
    Held held = values.getOrDefault(index, constants.get(index));
    if (held == null) {
      StoredTensor tensor = tensor(index);
      if (!tensor.isConstant()) {
        throw tensor.refusal("is read before anything computes it");
      }
      held = new Held(tensor.constant(graph.budget()), false);
      constants.put(index, held);
    }
    return held;
  }

  private void lower(Operator operator, String name) {
    graph.budget().spend(64L * (operator.inputs().length + operator.outputs().length));
    List<@Nullable Held> inputs = new ArrayList<>();
    List<String> stored = new ArrayList<>();
    double drift = 0;
    for (int input : operator.inputs()) {
      Held held = input == TfliteFile.ABSENT || tensor(input).isVariable() ? null : held(input);
      inputs.add(held);
      if (held != null
          && held.value() instanceof Constant constant
          && constant.type().isFloating()) {
        stored.add(tensor(input).name());
        drift = Constant.compounded(drift, constant.drift());
      }
    }
    graph.drawOn(stored, drift);
    OperatorCall call = new OperatorCall(this, name, operator, inputs);
    if (file.allowsHalves()) {
      call.refuseOn(Backend.XNNPACK, "may compute in float16, as the file's metadata allows");
    }
    TfliteOperators.lower(call);
    if (call.results.size() != operator.outputs().length) {
      throw new Refusal(
          "it has " + operator.outputs().length + " outputs, not " + call.results.size());
    }
    for (int k = 0; k < call.results.size(); k++) {
      StoredTensor declared = tensor(operator.outputs()[k]);
      Held result = call.results.get(k);
      Value value = result.value();
      if (value.type() != (declared.isQuantised() ? ElementType.FLOAT32 : declared.type())) {
        throw declared.refusal("is " + declared.typeName() + ", but is given " + value.type());
      }
      if (declared.data().limit() > 0 || values.containsKey(operator.outputs()[k])) {
        throw declared.refusal("is written twice");
      }
      microShapes.check(call, declared, result.shape());
      // A runtime holds codes, which do not drift, and not the numbers that they stand for.
      boolean coded = declared.isQuantised() && value instanceof Constant;
      Value finished = coded ? value : call.finished(value, drift, false);
      values.put(operator.outputs()[k], new Held(finished, result.channelsFirst()));
    }
  }
}
