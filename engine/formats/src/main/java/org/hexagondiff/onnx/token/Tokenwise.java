package org.hexagondiff.onnx.token;

import static org.hexagondiff.onnx.token.TokenCall.require;

import java.util.List;
import java.util.function.IntUnaryOperator;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Shapes;
import org.jspecify.annotations.Nullable;

/**
 * Operators that treat each token alike and alone, and so run on all the candidates as they are.
 */
final class Tokenwise {
  private static final IntUnaryOperator IN_PLACE = IntUnaryOperator.identity();

  private Tokenwise() {}

  static List<@Nullable Pruned> elementwise(TokenCall node) {
    return CommonAxes.broadcasting(node).run(IN_PLACE);
  }

  /** Adding one number to indices moves the places that they stand for. */
  static List<@Nullable Pruned> sum(TokenCall node) {
    for (int i = 0; i < 2 && node.operands().size() == 2; i++) {
      Pruned indices = node.operand(i);
      Pruned other = node.operand(1 - i);
      if (!indices.targets().isEmpty()
          && other.isPlain()
          && other.type() == indices.type()
          && other.rank() <= indices.rank()
          && other.value() instanceof Constant offset
          && offset.size() == 1
          && offset.drift() == 0
          && Math.abs(offset.at(0)) <= Short.MAX_VALUE) {
        node.settings().attributes.requireAllRead();
        int by = (int) offset.at(0);
        return List.of(
            indices.pointingAt(
                indices.targets().stream().map(candidate -> candidate.moved(by)).toList()));
      }
    }
    return elementwise(node.numbered());
  }

  /** A quantiser with one scale for the whole tensor. */
  static List<@Nullable Pruned> quantiser(TokenCall node) {
    for (Pruned setting : node.operands().subList(1, node.operands().size())) {
      require(setting == null || (Shapes.size(setting.shape()) == 1));
    }
    require(node.settings().attributes.integer("block_size", 0) == 0);
    return elementwise(node);
  }

  /** An operator that acts on the axes from {@code axis} on, or on the last if it has none. */
  static List<@Nullable Pruned> normalisation(TokenCall node) {
    int axis = Shapes.axis(node.settings().attributes.integer("axis", -1), node.operand(0).rank());
    CommonAxes common = CommonAxes.broadcasting(node);
    require(common.tokenAxes.lastKey() < axis);
    return common.run(IN_PLACE);
  }

  /** A dense layer whose weights are not the second operand of a MatMul. */
  static List<@Nullable Pruned> rows(TokenCall node) {
    Attributes attributes = node.settings().attributes;
    Pruned x = node.operand(0);
    require(node.prunesOnly(0) && !x.has(x.rank() - 1) && attributes.integer("transA", 0) == 0);
    // Only Gemm's bias broadcasts over the rows.
    boolean biased = node.step().kind().equals("Gemm");
    return new CommonAxes(
            node,
            (i, axis) -> i == 0 ? axis : biased && i == 2 ? axis + 2 - node.operand(2).rank() : -1,
            true)
        .run(IN_PLACE);
  }

  /** Concat along another axis than the tokens'. */
  static List<@Nullable Pruned> sideBySide(TokenCall node) {
    return new CommonAxes(node, (i, axis) -> axis, false).run(IN_PLACE);
  }

  /** An operator of which only the first operand has the common axes. */
  static List<@Nullable Pruned> ofFirst(TokenCall node, IntUnaryOperator placed) {
    require(node.prunesOnly(0));
    return new CommonAxes(node, (i, axis) -> i == 0 ? axis : -1, true).run(placed);
  }
}
