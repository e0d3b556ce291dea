package org.hexagondiff.onnx.operator.integer;

import java.util.Arrays;
import java.util.Set;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.MatrixProducts;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** MatMulNBits: each column's weights are packed codes, with a scale for each block of them. */
public final class BlockMatMul implements OnnxOperator {
  /** The level at which a CPU rounds the activations. It computes the others in float32. */
  private static final int INT8_LEVEL = 4;

  /** Whether onnxruntime has a kernel of bytes for such weights. */
  public static boolean roundsActivations(int bits, int block) {
    return bits >= 4 && block <= 256;
  }

  @Override
  public Value lower(NodeCall call) {
    Computed x = call.real(0);
    int level = call.attributes.integer("accuracy_level", 0);
    if (level < 0 || level > INT8_LEVEL) {
      throw Attributes.unsupported("accuracy_level", Integer.toString(level));
    }
    Constant weights = weights(call);
    if (x.rank() == 0 || x.shape()[x.rank() - 1] != weights.shape()[0]) {
      throw Shapes.mismatch(x.shape(), weights.shape());
    }
    int inner = weights.shape()[0];
    int block = call.attributes.integer("block_size");
    boolean packs = !call.has(4) && !(call.has(3) && call.value(3).type().isFloating());
    if (level == INT8_LEVEL
        && packs
        && roundsActivations(call.attributes.integer("bits", 4), block)) {
      x = DynamicQuantiser.inBlocks(call, x, block);
    }
    Constant bias = call.has(5) ? call.constant(5) : Constant.scalar(0);
    Value y = MatrixProducts.rowsTimes(call, x.reshaped(x.size() / inner, inner), weights, bias);
    return y.reshaped(Shapes.with(x.shape(), x.rank() - 1, weights.shape()[1]));
  }

  @Override
  public @Nullable String objection(Set<Integer> varying) {
    return Set.of(0).containsAll(varying) ? null : "with computed weights";
  }

  private static Constant weights(NodeCall call) {
    int inner = call.attributes.integer("K");
    int columns = call.attributes.integer("N");
    int bits = call.attributes.integer("bits", 4);
    int block = call.attributes.integer("block_size");
    if (bits != 2 && bits != 4 && bits != 8) {
      throw Attributes.unsupported("bits", Integer.toString(bits));
    }
    if (block < 16 || Integer.bitCount(block) != 1) {
      throw Attributes.unsupported("block_size", Integer.toString(block));
    }
    if (inner < 1 || columns < 1) {
      throw new Refusal("K and N must be positive");
    }
    int[] shape = {inner, columns};
    int size = Shapes.size(shape);
    int blocks = (inner - 1) / block + 1;
    Packed codes = Packed.of(call.exact(1), "weights", bits, columns, (long) blocks * block);
    Constant scales = sized(call.constant(2), "scales", (long) columns * blocks);
    int[] groups = call.has(4) ? call.integers(4) : null;
    if (groups != null
        && (groups.length < inner || Arrays.stream(groups).anyMatch(g -> g < 0 || g >= blocks))) {
      throw new Refusal("g_idx does not give each row a block");
    }
    Constant zeros = call.has(3) ? call.exact(3) : Constant.scalar(1 << (bits - 1));
    Packed packedZeros = null;
    if (!zeros.type().isFloating()) {
      packedZeros = Packed.of(zeros, "zero points", bits, columns, blocks);
    } else if (call.has(3)) {
      sized(zeros, "zero points", scales.size());
    }

    double[] raw = call.budget.doubles(size);
    double[] centres = call.budget.doubles(size);
    int[] sources = call.budget.ints(size);
    for (int j = 0; j < size; j++) {
      int row = j / columns;
      int column = j % columns;
      int group = groups == null ? row / block : groups[row];
      sources[j] = column * blocks + group;
      raw[j] = codes.at(column, row);
      centres[j] = packedZeros == null ? zeros.at(sources[j]) : packedZeros.at(column, group);
    }
    Constant centred =
        Folding.SUBTRACT.apply(
            call.budget,
            new Constant(ElementType.FLOAT64, shape, raw),
            new Constant(ElementType.FLOAT64, shape, centres));
    return Folding.MULTIPLY.apply(
        call.budget, centred, scales.selected(call.budget, shape, sources));
  }

  private static Constant sized(Constant numbers, String role, long size) {
    if (numbers.size() != size) {
      throw new Refusal("its " + role + " have " + numbers.size() + " elements instead of " + size);
    }
    return numbers;
  }

  /** Codes in bytes, the first in the lowest bits. Each column starts a new byte. */
  private record Packed(Constant bytes, int bits, int stride) {
    static Packed of(Constant bytes, String role, int bits, int columns, long perColumn) {
      if (bytes.type() != ElementType.UINT8) {
        throw new Refusal("its " + role + " are " + bytes.type() + ", not uint8");
      }
      long stride = (perColumn * bits + 7) / 8;
      return new Packed(sized(bytes, role, columns * stride), bits, (int) stride);
    }

    int at(int column, int index) {
      int packed = (int) bytes.at(column * stride + index * bits / 8);
      return (packed >> (index * bits % 8)) & ((1 << bits) - 1);
    }
  }
}
