package org.hexagondiff.onnx;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.hexagondiff.graph.Limits;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Refusal;

/** Names the files that hold a model's external data, without reading or lowering any of it. */
public final class WeightFiles {
  private WeightFiles() {}

  /** Returns none for a model that cannot be parsed, and none from outside the model's folder. */
  public static List<Path> of(Path model) {
    Set<String> locations = new TreeSet<>();
    try {
      Wire.Model parsed = ModelFile.read(model, new MemoryBudget(Limits.READING_BYTES));
      collect(parsed.getGraph(), locations);
      for (Wire.Function function : parsed.getFunctionList()) {
        collect(function.getPresetList(), locations);
        function.getNodeList().forEach(node -> collect(node.getAttributeList(), locations));
      }
      List<Path> files = new ArrayList<>();
      for (String location : locations) {
        Path relative = model.getFileSystem().getPath(location).normalize();
        if (relative.getRoot() == null && !relative.startsWith("..")) {
          files.add(model.resolveSibling(relative));
        }
      }
      return files;
    } catch (Refusal | InvalidPathException e) {
      return List.of();
    }
  }

  private static void collect(Wire.Graph graph, Set<String> locations) {
    for (Wire.Tensor tensor : graph.getInitializerList()) {
      collect(tensor, locations);
    }
    graph.getNodeList().forEach(node -> collect(node.getAttributeList(), locations));
  }

  private static void collect(List<Wire.Attribute> attributes, Set<String> locations) {
    for (Wire.Attribute attribute : attributes) {
      collect(attribute.getTensor(), locations);
      collect(attribute.getGraph(), locations);
    }
  }

  private static void collect(Wire.Tensor tensor, Set<String> locations) {
    for (Wire.Entry entry : tensor.getExternalList()) {
      if (entry.getKey().equals("location")) {
        locations.add(entry.getValue());
      }
    }
  }
}
