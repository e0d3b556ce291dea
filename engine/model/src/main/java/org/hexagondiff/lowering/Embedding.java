package org.hexagondiff.lowering;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Numbers;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.SparseRows;
import org.hexagondiff.model.Opaque;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Grid;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** The rows of a stored table. At free indices they are {@link Opaque}, which takes an outline. */
public final class Embedding {
  private Embedding() {}

  public static Value rows(NodeBuilder node, Constant table, Value indices) {
    if (table.rank() == 0 || table.size() == 0 || indices.type().isFloating()) {
      throw Shapes.mismatch(table.shape(), indices.shape());
    }
    int rows = table.shape()[0];
    int width = table.size() / rows;
    int[] shape = Arrays.copyOf(indices.shape(), indices.rank() + table.rank() - 1);
    System.arraycopy(table.shape(), 1, shape, indices.rank(), table.rank() - 1);
    int size = Shapes.size(shape);
    if (indices instanceof Constant ids) {
      if (Arrays.stream(ids.values()).anyMatch(id -> id < 0 || id >= rows)) {
        throw new Refusal("an index lies outside 0 to " + (rows - 1));
      }
      return node.along(table, 0, node.budget.ints(ids.size(), j -> (int) ids.at(j)))
          .reshaped(shape);
    }
    if (!node.graph.isOutline()) {
      throw new Refusal("its indices must be constants");
    }
    int ids = node.computed(indices).tensor();
    SparseRows places = new SparseRows(node.budget, size, size);
    for (int j = 0; j < size; j++) {
      places.term(j / width, width);
      places.endRow(j % width);
    }
    Numbers values = table.numbers();
    Map<String, String> form = Map.of(Opaque.ROWS, "" + rows, "width", "" + width);
    Opaque lookup =
        new Opaque("Gather", "", form, List.of(ids), List.of(values)).running(x -> at(values, x));
    GraphBuilder graph = node.graph;
    Layer layer = new Layer.Nonlinear(graph.add(node.name, places.over(ids)), size, lookup);
    ElementType type = table.type();
    Grid grid = type.isFloating() ? null : Grid.unit(type);
    int tensor = graph.add(node.name, layer, table.derivation());
    return new Computed(type, shape, tensor, grid, type == ElementType.FLOAT16);
  }

  /** A negative place counts from the table's end. */
  private static double at(Numbers table, double x) {
    double place = x < 0 ? x + table.length() : x;
    return place >= 0 && place < table.length() ? table.at((int) place) : Double.NaN;
  }
}
