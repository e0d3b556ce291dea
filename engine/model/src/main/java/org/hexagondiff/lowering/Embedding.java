package org.hexagondiff.lowering;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.SparseRows;
import org.hexagondiff.model.Opaque;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Grid;
import org.hexagondiff.tensor.Shapes;

/** The rows of a stored table at free indices. It is {@link Opaque}, so only an outline has it. */
public final class Embedding {
  private Embedding() {}

  public static Computed rows(NodeBuilder node, Constant table, Computed indices) {
    int rows = table.shape()[0];
    int width = table.size() / rows;
    int[] shape = Arrays.copyOf(indices.shape(), indices.rank() + table.rank() - 1);
    System.arraycopy(table.shape(), 1, shape, indices.rank(), table.rank() - 1);
    int size = Shapes.size(shape);
    int ids = node.computed(indices).tensor();
    SparseRows places = new SparseRows(node.budget, size, size);
    for (int j = 0; j < size; j++) {
      places.term(j / width, width);
      places.endRow(j % width);
    }
    double[] values = table.values();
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
  private static double at(double[] table, double x) {
    double place = x < 0 ? x + table.length : x;
    return place >= 0 && place < table.length ? table[(int) place] : Double.NaN;
  }
}
