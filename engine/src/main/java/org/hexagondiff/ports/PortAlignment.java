package org.hexagondiff.ports;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Head;
import org.hexagondiff.model.Model;
import org.hexagondiff.model.ModelPort;

/** Sets two models' ports against each other: by name if they have the same ones, else in order. */
public final class PortAlignment {
  private PortAlignment() {}

  /** The second model, with its inputs and outputs in the first's order. */
  public static Model of(Model first, Model second) {
    List<ModelPort> inputs = InputAlignment.of(first, second);
    List<ModelPort> outputs = matched(first.compared(), second.compared());
    requireSame(
        "inputs", first.graph().inputSize(), second.graph().inputSize(), first.free(), inputs);
    requireSame(
        "outputs",
        first.graph().outputSize(),
        second.graph().outputSize(),
        first.compared(),
        outputs);
    if (inputs.equals(second.free()) && outputs.equals(second.compared())) {
      return second;
    }
    int[] read = places(second.free(), inputs);
    int[] returned = places(outputs, second.compared());
    Map<Graph, Graph> made = new IdentityHashMap<>();
    UnaryOperator<Graph> move = graph -> made.computeIfAbsent(graph, g -> moved(g, read, returned));
    Head head = second.head() instanceof Head.Classes classes ? classes.map(move) : second.head();
    List<ModelPort> all = new ArrayList<>(outputs);
    second.outputs().stream().filter(port -> !outputs.contains(port)).forEach(all::add);
    return new Model(move.apply(second.graph()), inputs, all, head);
  }

  private static void requireSame(
      String what, int first, int second, List<ModelPort> ours, List<ModelPort> theirs) {
    if (first != second) {
      throw new Refusal(
          ("the first network has " + first + " " + what + ", but the second has " + second)
              + (": " + InputAlignment.text(ours) + " against " + InputAlignment.text(theirs)));
    }
  }

  /** Their outputs in our order: each beside its namesake, and the rest as they come. */
  private static List<ModelPort> matched(List<ModelPort> ours, List<ModelPort> theirs) {
    if (ours.size() < 2 || theirs.size() < 2) {
      return theirs;
    }
    Map<Integer, ModelPort> named = new HashMap<>();
    Deque<ModelPort> rest = new ArrayDeque<>();
    for (int j = 0; j < theirs.size(); j++) {
      int k = InputAlignment.find(ours, theirs.get(j).name());
      if (k >= 0 && InputAlignment.find(theirs, ours.get(k).name()) == j) {
        named.put(k, theirs.get(j));
      } else {
        rest.add(theirs.get(j));
      }
    }
    List<ModelPort> matched = new ArrayList<>();
    for (int k = 0; k < ours.size(); k++) {
      ModelPort port = named.containsKey(k) ? named.get(k) : rest.poll();
      if (port == null || port.size() != ours.get(k).size() || ours.size() != theirs.size()) {
        throw new Refusal(
            ("the networks' outputs do not correspond: the first has " + InputAlignment.text(ours))
                + (", and the second " + InputAlignment.text(theirs) + "; choose one of each"),
            Refusal.Needs.OUTPUT);
      }
      matched.add(port);
    }
    return matched;
  }

  /** For each element of the ports in the wanted order, its place in the given order. */
  private static int[] places(List<ModelPort> wanted, List<ModelPort> given) {
    return wanted.stream()
        .flatMapToInt(
            port -> {
              List<ModelPort> before = given.subList(0, given.indexOf(port));
              int start = before.stream().mapToInt(ModelPort::size).sum();
              return IntStream.range(start, start + port.size());
            })
        .toArray();
  }

  private static Graph moved(Graph graph, int[] read, int[] returned) {
    List<Node> nodes = new ArrayList<>(graph.nodes().subList(0, 1));
    int[] renamed = new int[graph.nodes().size()];
    renamed[0] = select(nodes, "the inputs, reordered", 0, read);
    for (int t = 1; t < renamed.length; t++) {
      renamed[t] = nodes.size();
      nodes.add(graph.nodes().get(t).rewired(renamed));
    }
    int output = select(nodes, "the outputs, reordered", renamed[graph.output()], returned);
    return new Graph(nodes, output, graph.endsInSoftmax() ? renamed[graph.logits()] : output);
  }

  private static int select(List<Node> nodes, String name, int input, int[] sources) {
    int[] starts = IntStream.rangeClosed(0, sources.length).toArray();
    if (Arrays.equals(sources, Arrays.copyOf(starts, sources.length))) {
      return input;
    }
    double[] ones = new double[sources.length];
    Arrays.fill(ones, 1);
    nodes.add(
        new Node(name, new Layer.Sparse(input, starts, sources, ones, new double[sources.length])));
    return nodes.size() - 1;
  }
}
