package org.hexagondiff.onnx.operator.reduction;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.hexagondiff.lowering.Aggregate;
import org.hexagondiff.lowering.MatrixProducts;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Einstein summation, as one matrix product for each operand after the first. */
final class Einsum implements OnnxOperator {
  /**
   * These stand for the axes under an ellipsis, counted from the last. They sort before letters.
   */
  private static final String UNNAMED = "!\"#$%&'()*+/0123";

  /** A tensor with one letter for each axis. */
  private record Operand(Value value, String axes) {
    int length(int letter) {
      return value.shape()[axes.indexOf(letter)];
    }

    int[] lengths(String letters) {
      return letters.chars().map(this::length).toArray();
    }
  }

  @Override
  public Value lower(NodeCall call) {
    String equation = call.attributes.text("equation", "").replace(" ", "");
    String[] sides = equation.split("->", -1);
    String[] terms = sides[0].split(",", -1);
    if (sides.length > 2 || terms.length != call.inputCount()) {
      throw Attributes.unsupported("equation", equation);
    }
    List<Operand> operands = new ArrayList<>();
    StringBuilder all = new StringBuilder();
    int unnamed = 0;
    for (int i = 0; i < terms.length; i++) {
      Value value = call.value(i);
      int spare = terms[i].contains("...") ? value.rank() - terms[i].length() + 3 : 0;
      String axes = letters(terms[i], spare, equation);
      if (axes.length() != value.rank()) {
        throw Attributes.unsupported("equation", equation);
      }
      operands.add(new Operand(value, axes));
      all.append(axes);
      unnamed = Math.max(unnamed, spare);
    }
    String read = all.toString();
    String result =
        letters(sides.length == 2 ? sides[1] : "..." + implied(read), unnamed, equation);
    if (!kept(result, c -> read.indexOf(c) < 0).isEmpty()) {
      throw Attributes.unsupported("equation", equation);
    }
    Operand product = operands.get(0);
    int done = product.axes().length();
    for (Operand next : operands.subList(1, operands.size())) {
      done += next.axes().length();
      product = contracted(call, product, next, result + read.substring(done));
    }
    return arranged(call, summed(call, product, result), result);
  }

  /** A term with its ellipsis written out. A letter twice, which takes a diagonal, is refused. */
  private static String letters(String term, int spare, String equation) {
    if (!term.matches("[A-Za-z]*(\\.\\.\\.)?[A-Za-z]*") || spare < 0 || spare > UNNAMED.length()) {
      throw Attributes.unsupported("equation", equation);
    }
    String axes = term.replace("...", UNNAMED.substring(UNNAMED.length() - spare));
    if (axes.chars().distinct().count() != axes.length()) {
      throw Attributes.unsupported("equation", equation);
    }
    return axes;
  }

  private static String implied(String read) {
    char[] once =
        kept(read, c -> Character.isLetter(c) && read.indexOf(c) == read.lastIndexOf(c))
            .toCharArray();
    Arrays.sort(once);
    return new String(once);
  }

  private static Operand contracted(NodeCall call, Operand first, Operand second, String needed) {
    Operand a = summed(call, first, needed + second.axes());
    Operand b = summed(call, second, needed + first.axes());
    String both = kept(a.axes(), c -> b.axes().indexOf(c) >= 0);
    String batch = kept(both, c -> needed.indexOf(c) >= 0);
    String inner = kept(both, c -> needed.indexOf(c) < 0);
    String rows = kept(a.axes(), c -> both.indexOf(c) < 0);
    String columns = kept(b.axes(), c -> both.indexOf(c) < 0);
    if (!Arrays.equals(a.lengths(inner), b.lengths(inner))) {
      throw Shapes.mismatch(a.value().shape(), b.value().shape());
    }
    Value product =
        MatrixProducts.of(
            call, matrices(call, a, batch, rows, inner), matrices(call, b, batch, inner, columns));
    int at = batch.length();
    int[] shape = Shapes.spliced(product.shape(), at + 1, b.lengths(columns), at + 2);
    shape = Shapes.spliced(shape, at, a.lengths(rows), at + 1);
    return new Operand(product.reshaped(shape), batch + rows + columns);
  }

  private static Value matrices(
      NodeCall call, Operand x, String batch, String rows, String columns) {
    int[] matrix = {Shapes.size(x.lengths(rows)), Shapes.size(x.lengths(columns))};
    return arranged(call, x, batch + rows + columns)
        .reshaped(Shapes.spliced(matrix, 0, x.lengths(batch), 0));
  }

  private static Operand summed(NodeCall call, Operand x, String needed) {
    int[] axes =
        kept(x.axes(), c -> needed.indexOf(c) < 0).chars().map(x.axes()::indexOf).toArray();
    return axes.length == 0
        ? x
        : new Operand(
            Aggregate.SUM.over(call, x.value(), axes, false),
            kept(x.axes(), c -> needed.indexOf(c) >= 0));
  }

  private static Value arranged(NodeCall call, Operand x, String axes) {
    return call.transposed(x.value(), axes.chars().map(x.axes()::indexOf).toArray());
  }

  private static String kept(String letters, IntPredicate keep) {
    StringBuilder text = new StringBuilder();
    letters.chars().filter(keep).forEach(text::appendCodePoint);
    return text.toString();
  }
}
