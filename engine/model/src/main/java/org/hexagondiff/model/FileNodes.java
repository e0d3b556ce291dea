package org.hexagondiff.model;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.hexagondiff.graph.Graph;

/**
 * A file's nodes, as a converter sees them.
 *
 * @param nodes in topological order
 * @param inputs the names of the tensors that the model is given
 * @param outputs those of the tensors that it returns
 */
public record FileNodes(List<Entry> nodes, Set<String> inputs, Set<String> outputs) {
  public static final FileNodes NONE = new FileNodes(List.of(), Set.of(), Set.of());

  /**
   * A node, with the tensors whose values it reads and writes.
   *
   * @param named false if it has no name in the file, and goes by that of its first output
   */
  public record Entry(String name, boolean named, List<String> reads, List<String> writes) {}

  public boolean isUnnamed(String name) {
    return nodes.stream().anyMatch(node -> !node.named && node.name.equals(name));
  }

  /**
   * These nodes, and then those that have no layer in the graph, such as reshapes, and join them to
   * each other or to a port.
   */
  public List<String> withLinks(Collection<String> kept, Graph graph) {
    Set<String> layers = new HashSet<>();
    graph.nodes().forEach(node -> layers.add(node.name()));
    Set<String> ends = Set.copyOf(kept);
    Set<String> fed = new HashSet<>(inputs);
    Set<String> wanted = new HashSet<>(outputs);
    List<Entry> reached = new ArrayList<>();
    for (Entry node : nodes) {
      if (ends.contains(node.name)) {
        fed.addAll(node.writes);
        wanted.addAll(node.reads);
      } else if (!layers.contains(node.name) && node.reads.stream().anyMatch(fed::contains)) {
        fed.addAll(node.writes);
        reached.add(0, node);
      }
    }
    List<String> all = new ArrayList<>(kept);
    for (Entry node : reached) {
      if (node.writes.stream().anyMatch(wanted::contains)) {
        wanted.addAll(node.reads);
        all.add(kept.size(), node.name);
      }
    }
    return List.copyOf(all);
  }
}
